// A folder with each table as a Parquet file. docs/tables.md describes it.
//
// hyparquet-writer makes the headers and the footer, and compresses. Its own path for values takes
// a bigint for each, so they are encoded here: test/bench/export.js measures the result.
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { ensure } from '../base/maps.js';
import { VERSION } from '../base/package.js';
import type { CaptureSource } from '../model/chunk.js';
import type { Problem } from '../model/problems.js';
import { TABLE_NAMES, type ExportOptions } from './formats.js';
import type { FilePiece } from './output.js';
import { schemaOf, writeColumn, type RowGroup } from './parquet/columns.js';
import { readTables } from './tables.js';
import type { Values } from './tables/values.js';

/** The least rows of a row group, which is held in memory and has one page for each column. */
const GROUP_ROWS = 100_000;
const MAGIC = Buffer.from('PAR1');

class ParquetFile {
  private readonly out = new ByteWriter();
  private readonly groups: RowGroup[] = [];

  constructor() {
    this.out.appendBytes(MAGIC);
  }

  addGroup(columns: Values[]): void {
    const chunks = columns.map((values) => writeColumn(this.out, values));
    this.groups.push({
      columns: chunks.map((chunk) => ({ file_offset: 0n, meta_data: chunk })),
      total_byte_size: chunks.reduce((sum, chunk) => sum + chunk.total_uncompressed_size, 0n),
      num_rows: BigInt(columns[0].length),
    });
  }

  finish(columns: Values[]): void {
    writeMetadata(this.out, {
      version: 2,
      created_by: `halprof version ${VERSION}`,
      schema: [{ name: 'schema', num_children: columns.length }, ...columns.map(schemaOf)],
      num_rows: this.groups.reduce((sum, group) => sum + group.num_rows, 0n),
      row_groups: this.groups,
      metadata_length: 0,
    });
    this.out.appendBytes(MAGIC);
  }

  /** The bytes since the last call. The writer's `offset` goes on counting from the file's start. */
  take(): Uint8Array {
    const bytes = this.out.getBytes().slice();
    this.out.index = 0;
    return bytes;
  }
}

export async function* exportParquet(
  source: CaptureSource,
  options: ExportOptions,
): AsyncGenerator<FilePiece, Problem[]> {
  const files = new Map<string, ParquetFile>();
  const { blocks, problems } = await readTables(source, options, TABLE_NAMES, GROUP_ROWS);
  for await (const { table, columns, last } of blocks) {
    const file = ensure(files, table, () => new ParquetFile());
    if (columns[0].length > 0) file.addGroup(columns);
    if (last) file.finish(columns);
    yield { file: `${table}.parquet`, piece: file.take() };
  }
  return problems();
}
