import type { CaptureFile } from '../../capture-file.js';
import type { Trace } from '../trace.js';
import { TABLE_KINDS, type CsvLayout } from './layout.js';
import { rocprofRows } from './rocprof-csv.js';
import { Rocprofv3Tables } from './rocprofv3-csv.js';
import { CsvTable } from './table.js';

export { layoutOf } from './layout.js';

export interface CsvFile {
  file: CaptureFile;
  layout: CsvLayout;
}

/** Reads the tables of one run. */
export async function readCsv(files: readonly CsvFile[], trace: Trace): Promise<void> {
  const order = ({ layout }: CsvFile): number => TABLE_KINDS.indexOf(layout.kind);
  const hasCounters = files.some(({ layout }) => layout.kind === 'counters');
  const rocprofv3 = new Rocprofv3Tables(trace, hasCounters);
  for (const { file, layout } of files.toSorted((a, b) => order(a) - order(b))) {
    const table = new CsvTable(file.name, layout, trace);
    const add = layout.kind === 'rocprof' ? rocprofRows(table, trace) : () => rocprofv3.add(table);
    const { input, done } = await file.open();
    await table.read(input, add).finally(done);
  }
}
