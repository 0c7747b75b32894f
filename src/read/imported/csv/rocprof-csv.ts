// The results.csv of rocprof and rocprofv2, also with the columns that rocprofiler-compute renames.
import type { Trace } from '../trace.js';
import { columnKey } from './layout.js';
import type { CsvTable } from './table.js';

/** Every other column that holds numbers is a counter. Joining passes may append a number to these. */
const NOT_A_COUNTER = new RegExp(
  `^(${[
    '|index|unnamed\\d+|node|guid|kind|kernelname|sig|obj|fbar|pid|tid|queueindex|wavesize',
    '(dispatch|gpu|agent|queue|stream|kernel|process|thread|correlation)id',
    'grd|wgr|(grid|workgroup)size[xyz]?|lds(perworkgroup|blocksize)?|scr|scratch(perworkitem|size)',
    '(arch|accum)?[vs]gpr(count)?|(dispatch|begin|end|complete|duration)ns|(start|end)timestamp',
  ].join('|')})\\d*$`,
);

/** Returns what takes the table's current row. */
export function rocprofRows(table: CsvTable, trace: Trace): () => void {
  const counters = table.layout.header.flatMap((name, index) =>
    NOT_A_COUNTER.test(columnKey(name)) ? [] : [[trace.texts.id(name.trim()), index]],
  );
  return () => {
    const pid = table.number('pid', 'processid') || 0;
    const process = Object.assign(trace.process(pid), { pid });
    const startNs = table.time('beginns', 'starttimestamp');
    const timed = {
      process,
      thread: table.number('tid', 'threadid'),
      startNs,
      durationNs: table.time('endns', 'endtimestamp') - startNs,
      correlation: table.number('correlationid'),
    };
    const name = trace.texts.id(table.text('kernelname'));
    // rocprofiler-compute renames the start and end, and takes them from another pass.
    const samePass = table.column('beginns') >= 0;
    const dispatchId = process.kernels + 1;
    const place = trace.kernel(timed, {
      name,
      dispatchId,
      device: trace.devices.use(table.number('gpuid')),
      queue: table.number('queueid'),
      submitNs: samePass ? table.time('dispatchns') : NaN,
      grid: trace.size(table.number('grd', 'gridsize')),
      workgroup: trace.size(table.number('wgr', 'workgroupsize')),
      groupBytes: table.number('lds', 'ldsperworkgroup'),
      privateBytes: table.number('scr', 'scratchperworkitem'),
    });
    const values = counters.map(([counter, index]) => [counter, table.valueAt(index)] as const);
    trace.counters(process, dispatchId, place, values);
  };
}
