// One column of a row group, as Parquet's pages.
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { writeRleBitPackedHybrid } from 'hyparquet-writer/src/encoding.js';
import type { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import { textKey } from '../../base/text-key.js';
import type { ColumnType, Values } from '../tables/values.js';
import { boundsOf, writeDeltas } from './integers.js';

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

/** What one look at a column tells of it. */
interface Census {
  /** Of the rows that have a value. */
  count: number;
  /** All rows are equal, as in most columns of a usual table. */
  uniform: boolean;
}

/** The run-length encoding of `count` equal values of one bit. */
function writeRun(out: ByteWriter, count: number, bit: number): void {
  out.appendVarInt(2 * count);
  out.appendUint8(bit);
}

/** Leaves a column's known values at the start of its arrays, which spoils it for other uses. */
function encodeIntegers(page: ByteWriter, values: Values, { count, uniform }: Census): Encoded {
  const { length, known, low, high, type } = values;
  for (let row = 0, kept = 0; count < length && kept < count; row++) {
    low[kept] = low[row];
    high[kept] = high[row];
    kept += known[row];
  }
  writeDeltas(page, low, high, count, uniform);
  const statistics =
    count > 0 ? boundsOf(low, high, uniform ? 1 : count, type === 'int64') : undefined;
  return { encoding: 'DELTA_BINARY_PACKED', statistics };
}

function encodeDoubles(page: ByteWriter, { length, cells }: Values): Encoded {
  for (const cell of cells.slice(0, length)) if (cell !== null) page.appendFloat64(Number(cell));
  return { encoding: 'PLAIN' };
}

function encodeTexts(
  page: ByteWriter,
  { length, cells }: Values,
  { count, uniform }: Census,
): Encoded {
  if (count === 0) return { encoding: 'PLAIN' };
  if (uniform) {
    page.appendUint8(1);
    writeRun(page, count, 0);
    return { encoding: 'RLE_DICTIONARY', dictionary: [cells[0] as string] };
  }
  const dictionary: string[] = [];
  const places = new Map<string, number>();
  const codes = new Int32Array(count);
  let last: string | undefined;
  for (let row = 0, kept = 0, code = 0; row < length; row++) {
    const text = cells[row] as string | null;
    if (text === null) continue;
    if (text !== last) {
      const key = textKey((last = text));
      code = places.get(key) ?? dictionary.length;
      if (code === dictionary.length) places.set(key, dictionary.push(text) - 1);
    }
    codes[kept++] = code;
  }
  const bits = 32 - Math.clz32(dictionary.length);
  page.appendUint8(bits);
  writeRleBitPackedHybrid(page, codes, bits);
  return { encoding: 'RLE_DICTIONARY', dictionary };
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
function writeLevels(page: ByteWriter, values: Values): Census {
  const { isInteger, length, known, cells } = values;
  const uniform = values.isUniform();
  const looked = uniform ? 1 : length;
  const levels = isInteger ? known.subarray(0, looked) : new Uint8Array(looked);
  if (!isInteger) for (let row = 0; row < looked; row++) levels[row] = cells[row] === null ? 0 : 1;
  const encoded = new ByteWriter();
  let count = levels[0] * length;
  if (levels.includes(1 - levels[0])) {
    count = levels.reduce((sum, level) => sum + level, 0);
    writeRleBitPackedHybrid(encoded, levels, 1);
  } else writeRun(encoded, length, levels[0]);
  page.appendUint32(encoded.offset);
  page.appendBytes(encoded.getBytes());
  return { count, uniform };
}

export function writeColumn(out: ByteWriter, values: Values): ColumnChunk {
  const { name, type, length, isInteger } = values;
  const page = new ByteWriter();
  const census = writeLevels(page, values);
  const encode = isInteger ? encodeIntegers : type === 'text' ? encodeTexts : encodeDoubles;
  const { encoding, dictionary, statistics } = encode(page, values, census);
  const start = out.offset;
  let savedBytes = 0;
  /** Packed differences leave a compressor nothing to find. */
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
    statistics: { ...statistics, null_count: BigInt(length - census.count) },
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
