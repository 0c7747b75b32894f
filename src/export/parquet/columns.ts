// One column of a row group, as Parquet's pages.
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import type { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import type { ColumnType, Values } from '../tables/values.js';
import { boundsOf, writeDeltas } from './integers.js';
import { writeRun, writeRuns } from './runs.js';

type Footer = Parameters<typeof writeMetadata>[1];
export type RowGroup = Footer['row_groups'][number];
type SchemaElement = Footer['schema'][number];
type ColumnChunk = NonNullable<RowGroup['columns'][number]['meta_data']>;

const TYPES = {
  int64: { type: 'INT64' },
  // The library would write a logical type's width as an i32, where readers need an i8.
  uint64: { type: 'INT64', converted_type: 'UINT_64' },
  double: { type: 'DOUBLE' },
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } },
} satisfies Record<ColumnType, Partial<SchemaElement>>;

export const schemaOf = ({ name, type }: Values): SchemaElement => ({
  name,
  repetition_type: 'OPTIONAL',
  ...TYPES[type],
});

/** What a way of encoding tells of the values that it wrote. */
interface Encoded {
  encoding: ColumnChunk['encodings'][number];
  dictionary?: string[];
  statistics?: ColumnChunk['statistics'];
}

/** What writing the definition levels finds out about a column. */
interface ColumnFacts {
  /** Of the rows that have a value. */
  count: number;
  /** All rows are equal, as in most columns of a usual table. */
  uniform: boolean;
}

/** Moves a column's `count` known values to the start of its words, which spoils it for other uses. */
function dropUnknown({ length, known, low, high }: Values, count: number): void {
  for (let row = 0, kept = 0; count < length && kept < count; row++) {
    low[kept] = low[row];
    high[kept] = high[row];
    kept += known[row];
  }
}

function encodeIntegers(
  page: ByteWriter,
  values: Values,
  { count, uniform }: ColumnFacts,
): Encoded {
  const { low, high, type } = values;
  writeDeltas(page, low, high, count, uniform);
  const statistics =
    count > 0 ? boundsOf(low, high, uniform ? 1 : count, type === 'int64') : undefined;
  return { encoding: 'DELTA_BINARY_PACKED', statistics };
}

function encodeDoubles(page: ByteWriter, values: Values, { count }: ColumnFacts): Encoded {
  for (let row = 0; row < count; row++) page.appendFloat64(values.doubleAt(row));
  return { encoding: 'PLAIN' };
}

function encodeTexts(
  page: ByteWriter,
  { low, texts }: Values,
  { count, uniform }: ColumnFacts,
): Encoded {
  if (count === 0) return { encoding: 'PLAIN' };
  const bits = 32 - Math.clz32(texts.length);
  page.appendUint8(bits);
  if (uniform) writeRun(page, count, 0, bits);
  else writeRuns(page, low.subarray(0, count), bits);
  return { encoding: 'RLE_DICTIONARY', dictionary: texts };
}

function dictionaryPage(dictionary: string[]): Uint8Array {
  const page = new ByteWriter();
  for (const bytes of dictionary.map((text) => Buffer.from(text))) {
    page.appendUint32(bytes.length);
    page.appendBytes(bytes);
  }
  return page.getBytes();
}

/** Writes which rows have a value. */
function writeLevels(page: ByteWriter, values: Values): ColumnFacts {
  const { length, known } = values;
  const uniform = values.isUniform();
  // A Buffer is searched natively.
  const levels = Buffer.from(known.buffer, 0, length);
  const encoded = new ByteWriter();
  let count = levels[0] * length;
  if (!uniform && levels.includes(1 - levels[0])) {
    count = levels.reduce((sum, level) => sum + level, 0);
    writeRuns(encoded, new Int32Array(levels), 1);
  } else writeRun(encoded, length, levels[0], 1);
  page.appendUint32(encoded.offset);
  page.appendBytes(encoded.getBytes());
  return { count, uniform };
}

export function writeColumn(out: ByteWriter, values: Values): ColumnChunk {
  const { name, type, length, isInteger } = values;
  const page = new ByteWriter();
  const facts = writeLevels(page, values);
  dropUnknown(values, facts.count);
  const encode = isInteger ? encodeIntegers : type === 'text' ? encodeTexts : encodeDoubles;
  const { encoding, dictionary, statistics } = encode(page, values, facts);
  const start = out.offset;
  let savedBytes = 0;
  /** Writes a page. Integers are not compressed, since their packed differences would not shrink. */
  const writePage = (
    bytes: Uint8Array,
    header: Partial<Parameters<typeof writePageHeader>[1]>,
  ): bigint => {
    const [offset, stored] = [out.offset, isInteger ? bytes : snappyCompress(bytes)];
    const sizes = { uncompressed_page_size: bytes.length, compressed_page_size: stored.length };
    writePageHeader(out, { type: 'DATA_PAGE', ...sizes, ...header });
    out.appendBytes(stored);
    savedBytes += bytes.length - stored.length;
    return BigInt(offset);
  };
  const levels = { definition_level_encoding: 'RLE', repetition_level_encoding: 'RLE' } as const;
  return {
    type: TYPES[type].type,
    path_in_schema: [name],
    codec: isInteger ? 'UNCOMPRESSED' : 'SNAPPY',
    encodings: dictionary ? ['PLAIN', 'RLE', encoding] : ['RLE', encoding],
    num_values: BigInt(length),
    statistics: { ...statistics, null_count: BigInt(length - facts.count) },
    dictionary_page_offset:
      dictionary &&
      writePage(dictionaryPage(dictionary), {
        type: 'DICTIONARY_PAGE',
        dictionary_page_header: { num_values: dictionary.length, encoding: 'PLAIN' },
      }),
    data_page_offset: writePage(page.getBytes(), {
      data_page_header: { num_values: length, encoding, ...levels },
    }),
    total_compressed_size: BigInt(out.offset - start),
    total_uncompressed_size: BigInt(out.offset - start + savedBytes),
  };
}
