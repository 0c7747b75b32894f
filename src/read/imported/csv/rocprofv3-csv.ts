// rocprofv3's CSV: a run is one table for each kind of record. `rocpd convert` writes the same.
import { ensure } from '../../../base/maps.js';
import { ABSENT } from '../../../format/layout.js';
import { addAllocation, addRegion, CountedDispatches, routeOf } from '../rocprofv3.js';
import type { DeviceFacts } from '../trace-devices.js';
import type { Timed, Trace, TraceProcess } from '../trace.js';
import type { CsvTable } from './table.js';

interface Agent extends DeviceFacts {
  isGpu: boolean;
}

export class Rocprofv3Tables {
  /** By logical node id, which is what `Agent 2` gives unless the run was told otherwise. */
  private readonly agents = new Map<number, Agent>();
  /** By `Guid`, which tells the processes of a merged database apart. */
  private readonly firstProcesses = new Map<string, TraceProcess>();
  private readonly counted: CountedDispatches | undefined;

  constructor(
    private readonly trace: Trace,
    hasCounters: boolean,
  ) {
    if (hasCounters) this.counted = new CountedDispatches();
  }

  /** Takes the table's current row. */
  add(table: CsvTable): void {
    const { trace } = this;
    const { kind } = table.layout;
    if (kind === 'agents') this.addAgent(table);
    else if (kind === 'kernels' || kind === 'counters') this.addDispatch(table);
    else if (kind === 'regions')
      addRegion(trace, this.timed(table), table.text('domain'), table.text('function'));
    else if (kind === 'copies') {
      const [source, target] = [table.text('sourceagentid'), table.text('destinationagentid')];
      const [direction, agent = ''] = routeOf(table.text('direction'), source, target);
      const place = { device: this.deviceOf(agent), stream: table.number('streamid') };
      trace.copy(this.timed(table), place, table.number('bytes', 'size'), direction);
    } else {
      addAllocation(trace, this.timed(table), table.text('operation'), {
        device: this.deviceOf(table.text('agentid')),
        address: table.number('address'),
        bytes: table.number('allocationsize'),
      });
    }
  }

  private addAgent(table: CsvTable): void {
    this.agents.set(table.number('logicalnodeid', 'nodeid'), {
      isGpu: /gpu/i.test(table.text('agenttype')),
      name: table.text('productname'),
      gfxTarget: table.text('name'),
    });
  }

  /** An agent is written as `2`, `Agent 2`, or by its place among its type as `GPU 0`. */
  private deviceOf(cell: string): number {
    const number = Number(/\d+/.exec(cell)?.[0]);
    const agent = /gpu/i.test(cell)
      ? [...this.agents.values()].filter(({ isGpu }) => isGpu)[number]
      : this.agents.get(number);
    if (/cpu/i.test(cell) || agent?.isGpu === false) return ABSENT;
    return this.trace.devices.use(number, undefined, agent);
  }

  /** Only some tables name the process. A row that does not is of the first that was named. */
  private processOf(table: CsvTable): TraceProcess {
    const [guid, pid] = [table.text('guid'), table.number('processid', 'pid')];
    const first = ensure(this.firstProcesses, guid, () => this.trace.process(guid));
    if (!(pid > 0)) return first;
    const process =
      first.pid === 0 || first.pid === pid ? first : this.trace.process(`${guid} ${pid}`);
    process.pid = pid;
    return process;
  }

  private timed(table: CsvTable): Timed {
    const startNs = table.time('starttimestamp');
    return {
      process: this.processOf(table),
      thread: table.number('threadid'),
      startNs,
      durationNs: table.time('endtimestamp') - startNs,
      correlation: table.number('correlationid'),
    };
  }

  private addDispatch(table: CsvTable): void {
    const { trace } = this;
    const dispatchId = table.number('dispatchid');
    // A table of counters gives only the product of each size.
    const size = (key: string): number =>
      trace.size(
        table.number(`${key}x`, key),
        table.number(`${key}y`) || 1,
        table.number(`${key}z`) || 1,
      );
    const add = (): number => {
      const timed = this.timed(table);
      const name = trace.texts.id(table.text('kernelname'));
      return trace.kernel(timed, {
        name,
        dispatchId,
        owner: timed.correlation,
        device: this.deviceOf(table.text('agentid')),
        queue: table.number('queueid'),
        stream: table.number('streamid'),
        grid: size('gridsize'),
        workgroup: size('workgroupsize'),
        groupBytes: table.number('ldsblocksize', 'groupsegmentsize'),
        privateBytes: table.number('scratchsize', 'privatesegmentsize'),
      });
    };
    const process = this.processOf(table);
    const place =
      this.counted && dispatchId >= 0 ? this.counted.placeOf(process, dispatchId, add) : add();
    if (table.layout.kind !== 'counters') return;
    const name = trace.texts.id(table.text('countername'));
    trace.counters(process, dispatchId, place, [
      [name, table.valueAt(table.column('countervalue'))],
    ]);
  }
}
