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
  /** A column that its kind needs, and that it does not have. */
  lacks: string | undefined;
}

const DELIMITERS = [',', ';', '\t', '|'];
/** How many lines, such as a title, may come before the header. */
const MAX_LEADING_LINES = 50;

const TIMES = ['Start_Timestamp', 'End_Timestamp'];

/** A table is of the first kind whose columns it has. */
const SIGNATURES: [TableKind, string[]][] = [
  ['unused', ['Counter_Name', 'Timestamp']],
  ['counters', ['Kernel_Name', 'Counter_Name', 'Counter_Value', 'Dispatch_Id']],
  ['rocprof', ['KernelName', 'gpu-id']],
  ['rocprof', ['KernelName', 'BeginNs', 'EndNs']],
  ['kernels', ['Kernel_Name', ...TIMES]],
  ['copies', ['Direction', ...TIMES]],
  ['regions', ['Domain', 'Function', ...TIMES]],
  ['allocations', ['Operation', 'Address', 'Allocation_Size', 'Start_Timestamp']],
  ['agents', ['Node_Id', 'Agent_Type']],
  ['totals', ['Name', 'Calls', 'TotalDurationNs']],
  ['unused', ['Kind', ...TIMES]],
  ['unused', ['Sample_Timestamp', 'Exec_Mask']],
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

function kindOf(keys: Set<string>): Pick<CsvLayout, 'kind' | 'lacks'> | undefined {
  for (const [kind, needed] of SIGNATURES) {
    const missing = needed.filter((name) => !keys.has(columnKey(name)));
    // A table of dispatches is still known when one of its columns has been deleted.
    const spare = Number((kind === 'kernels' || kind === 'counters') && keys.has('dispatchid'));
    if (missing.length <= spare) return { kind, lacks: missing[0] };
  }
  return undefined;
}

export function layoutOf(head: Buffer): CsvLayout | undefined {
  for (const delimiter of DELIMITERS) {
    const rows = attempt(() => parse(head, { ...parserOptions(delimiter), to: MAX_LEADING_LINES }));
    for (const header of rows ?? []) {
      const found = kindOf(new Set(header.map(columnKey)));
      if (found) return { ...found, delimiter, header, quoted: head.includes(`"${header[0]}"`) };
    }
  }
  return undefined;
}
