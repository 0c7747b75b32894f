// Tells which table a CSV holds, and how it is written, from its first lines.
import { parse, type Options } from 'csv-parse/sync';
import { attempt } from '../../../base/errors.js';

/** In the order in which a run's tables are read. `totals` and `unused` hold nothing to read. */
export const TABLE_KINDS = [
  'agents',
  'regions',
  'kernels',
  'counters',
  'copies',
  'allocations',
  'rocprof',
  'totals',
  'unused',
] as const;
export type TableKind = (typeof TABLE_KINDS)[number];

export interface CsvLayout {
  kind: TableKind;
  delimiter: string;
  /** As the file spells them. */
  header: string[];
  /** Whether the header is in quotes, as rocprofv3 writes it and a spreadsheet does not. */
  quoted: boolean;
}

const DELIMITERS = [',', ';', '\t', '|'];
/** How many lines, such as a title, may come before the header. */
const MAX_LEADING_LINES = 50;

/** The first kind whose columns are all there. */
const SIGNATURES: [TableKind, string[]][] = [
  ['counters', ['kernelname', 'countername', 'countervalue', 'dispatchid']],
  ['rocprof', ['kernelname', 'gpuid']],
  ['rocprof', ['kernelname', 'beginns', 'endns']],
  ['kernels', ['kernelname', 'starttimestamp', 'endtimestamp']],
  ['copies', ['direction', 'starttimestamp', 'endtimestamp']],
  ['regions', ['domain', 'function', 'starttimestamp', 'endtimestamp']],
  ['allocations', ['operation', 'address', 'allocationsize', 'starttimestamp']],
  ['agents', ['nodeid', 'agenttype']],
  ['totals', ['name', 'calls', 'totaldurationns']],
  ['unused', ['kind', 'starttimestamp', 'endtimestamp']],
  ['unused', ['sampletimestamp', 'execmask']],
];

/** What a column is found by: versions and spreadsheets differ in case and punctuation. */
export const columnKey = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '');

export const parserOptions = (delimiter: string): Options => ({
  delimiter,
  bom: true,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
  skip_records_with_empty_values: true,
  skip_records_with_error: true,
  max_record_size: 16 << 20,
});

export function layoutOf(head: Buffer): CsvLayout | undefined {
  for (const delimiter of DELIMITERS) {
    const rows = attempt(() => parse(head, { ...parserOptions(delimiter), to: MAX_LEADING_LINES }));
    for (const header of rows ?? []) {
      const keys = new Set(header.map(columnKey));
      const [kind] = SIGNATURES.find(([, needed]) => needed.every((key) => keys.has(key))) ?? [];
      if (kind) return { kind, delimiter, header, quoted: head.includes(`"${header[0]}"`) };
    }
  }
  return undefined;
}
