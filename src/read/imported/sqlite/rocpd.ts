// rocpd, the SQLite format of rocprofv3. Its tables' names end in a UUID, and views have the plain
// ones. A file may be merged from several runs, so an id means something only with its row's `guid`.
import { basename } from 'node:path';
import { HalprofError } from '../../../base/errors.js';
import { ensure } from '../../../base/maps.js';
import { ABSENT } from '../../../format/layout.js';
import { directionIn } from '../call-kinds.js';
import { addAllocation, addRegion, CALL_ARGUMENTS, routeOf } from '../rocprofv3.js';
import { pciAddress } from '../trace-devices.js';
import { placeOf, type CallDetails, type Timed, type Trace } from '../trace.js';
import {
  numberIn,
  textIn,
  timeIn,
  type Cell,
  type Database,
  type DatabaseRow,
} from './database.js';

const SCHEMA = 3;
/** The variables in which launchers give a process its rank. No other part of the environment is read. */
const RANK_VARIABLES = ['RANK', 'OMPI_COMM_WORLD_RANK', 'PMI_RANK', 'SLURM_PROCID'];

const jsonField = (column: string, key: string): string =>
  `CASE WHEN json_valid(${column}) THEN json_extract(${column}, '$.${key}') END`;
const keyOf = (guid: Cell, id: Cell): string => `${String(guid)} ${String(id)}`;
/** Joins the event of the row `t`. Its `stack_id` is what ties a kernel to its launch. */
const WITH_EVENT = 'LEFT JOIN rocpd_event e ON e.id = t.event_id AND e.guid = t.guid';

class RocpdParser {
  private readonly strings = new Map<string, string>();
  private readonly threads = new Map<string, number>();
  private readonly hosts = new Map<string, string>();
  private readonly agents = new Map<string, DatabaseRow>();
  private readonly kernelNames = new Map<string, number>();
  private readonly counterNames = new Map<string, number>();
  /** By event. */
  private readonly callDetails = new Map<string, CallDetails>();

  constructor(
    private readonly database: Database,
    private readonly trace: Trace,
  ) {}

  async read(): Promise<void> {
    const { trace } = this;
    await this.readNames();
    await this.readArguments();
    await this.each('rocpd_kernel_dispatch', `t.*, e.stack_id`, WITH_EVENT, (row) =>
      this.addDispatch(row),
    );
    const region = `e.stack_id, e.category_id, ${jsonField('e.extdata', 'message')} AS message`;
    await this.each('rocpd_region', `t.*, ${region}`, WITH_EVENT, (row) => this.addRegion(row));
    await this.each(
      'rocpd_sample',
      `t.guid, k.pid, k.tid, k.name_id, t.timestamp AS start, t.timestamp AS "end", ${region}`,
      `${WITH_EVENT} JOIN rocpd_track k ON k.id = t.track_id AND k.guid = t.guid`,
      (row) => row.message !== null && this.addRegion(row),
    );
    await this.each('rocpd_memory_copy', 't.*, e.stack_id', WITH_EVENT, (row) => {
      const [direction, agent = null] = routeOf(
        this.text(row, 'name_id'),
        row.src_agent_id,
        row.dst_agent_id,
      );
      const place = { device: this.deviceOf(row.guid, agent), stream: numberIn(row.stream_id) };
      trace.copy(this.timed(row), place, numberIn(row.size), direction);
    });
    await this.each('rocpd_memory_allocate', 't.*', '', (row) => {
      addAllocation(trace, this.timed(row), `${textIn(row.level)}_${textIn(row.type)}`, {
        device: this.deviceOf(row.guid, row.agent_id),
        address: numberIn(row.address),
        bytes: numberIn(row.size),
      });
    });
    await this.each(
      'rocpd_pmc_event',
      't.guid, t.pmc_id, t.value, k.pid, k.dispatch_id, k.start, k."end"',
      'JOIN rocpd_kernel_dispatch k ON k.event_id = t.event_id AND k.guid = t.guid',
      (row) => {
        const timed = this.timed(row);
        const name = this.counterNames.get(keyOf(row.guid, row.pmc_id)) ?? 0;
        trace.counters(timed.process, numberIn(row.dispatch_id), placeOf(timed), [
          [name, numberIn(row.value)],
        ]);
      },
    );
  }

  private async each(
    table: string,
    columns: string,
    clauses: string,
    add: (row: DatabaseRow) => unknown,
  ): Promise<void> {
    if (this.database.has(table))
      await this.database.each(`SELECT ${columns} FROM ${table} t ${clauses}`, add);
  }

  private async readNames(): Promise<void> {
    const { trace } = this;
    const index = <T>(
      table: string,
      columns: string,
      map: Map<string, T>,
      value: (row: DatabaseRow) => T,
    ): Promise<void> =>
      this.each(table, `guid, id, ${columns}`, '', (row) =>
        map.set(keyOf(row.guid, row.id), value(row)),
      );
    await index('rocpd_string', 'string', this.strings, (row) => textIn(row.string));
    await index('rocpd_info_thread', 'tid', this.threads, (row) => numberIn(row.tid));
    await index('rocpd_info_node', 'hostname', this.hosts, (row) => textIn(row.hostname));
    await index('rocpd_info_pmc', 'name', this.counterNames, (row) =>
      trace.texts.id(textIn(row.name)),
    );
    const details = ['domain', 'location_id']
      .map((key) => `${jsonField('extdata', key)} AS ${key}`)
      .join();
    await index(
      'rocpd_info_agent',
      `nid, type, logical_index, name, product_name, ${details}`,
      this.agents,
      (row) => row,
    );
    await index('rocpd_info_kernel_symbol', 'display_name, kernel_name', this.kernelNames, (row) =>
      trace.texts.id(textIn(row.display_name) || textIn(row.kernel_name)),
    );
    const rank = `coalesce(${RANK_VARIABLES.map((name) => jsonField('environment', name)).join()})`;
    await this.each('rocpd_info_process', `guid, id, pid, command, ${rank} AS rank`, '', (row) => {
      const process = trace.process(keyOf(row.guid, row.id));
      process.pid = numberIn(row.pid) || 0;
      process.rank = numberIn(row.rank) >= 0 ? numberIn(row.rank) : null;
      process.title = basename(textIn(row.command).split(' ')[0]);
    });
    const hosts = new Set(this.hosts.values());
    if (hosts.size === 1) [trace.hostName] = hosts;
  }

  private async readArguments(): Promise<void> {
    const names = [...CALL_ARGUMENTS.bytes, CALL_ARGUMENTS.direction].map((name) => `'${name}'`);
    await this.each(
      'rocpd_arg',
      'guid, event_id, name, value',
      `WHERE name IN (${names.join()})`,
      (row) => {
        const details = ensure(
          this.callDetails,
          keyOf(row.guid, row.event_id),
          (): CallDetails => ({}),
        );
        if (row.name === CALL_ARGUMENTS.direction)
          details.direction = directionIn(textIn(row.value));
        else details.bytes = numberIn(row.value);
      },
    );
  }

  private text(row: DatabaseRow, column: string): string {
    return this.strings.get(keyOf(row.guid, row[column])) ?? '';
  }

  private deviceOf(guid: Cell, id: Cell): number {
    const agent = this.agents.get(keyOf(guid, id));
    if (agent?.type !== 'GPU') return ABSENT;
    const { devices, hostName } = this.trace;
    return devices.use(numberIn(agent.logical_index), this.hosts.get(keyOf(guid, agent.nid)), {
      name: textIn(agent.product_name),
      gfxTarget: textIn(agent.name),
      pciAddress: hostName && pciAddress(numberIn(agent.domain) || 0, numberIn(agent.location_id)),
    });
  }

  private timed(row: DatabaseRow): Timed {
    const startNs = this.trace.time(timeIn(row.start));
    return {
      process: this.trace.process(keyOf(row.guid, row.pid)),
      thread: this.threads.get(keyOf(row.guid, row.tid)) ?? numberIn(row.tid),
      startNs,
      durationNs: this.trace.time(timeIn(row.end)) - startNs,
      correlation: numberIn(row.stack_id),
    };
  }

  private addRegion(row: DatabaseRow): void {
    const name = textIn(row.message) || this.text(row, 'name_id');
    const details = this.callDetails.get(keyOf(row.guid, row.event_id));
    addRegion(this.trace, this.timed(row), this.text(row, 'category_id'), name, details);
  }

  private addDispatch(row: DatabaseRow): void {
    const { trace } = this;
    const name =
      this.kernelNames.get(keyOf(row.guid, row.kernel_id)) ??
      trace.texts.id(`kernel ${numberIn(row.kernel_id)}`);
    const size = (key: string): number =>
      trace.size(numberIn(row[`${key}_x`]), numberIn(row[`${key}_y`]), numberIn(row[`${key}_z`]));
    const timed = this.timed(row);
    trace.kernel(timed, {
      name,
      dispatchId: numberIn(row.dispatch_id),
      owner: timed.correlation,
      device: this.deviceOf(row.guid, row.agent_id),
      queue: numberIn(row.queue_id),
      stream: numberIn(row.stream_id),
      grid: size('grid_size'),
      workgroup: size('workgroup_size'),
      groupBytes: numberIn(row.group_segment_size),
      privateBytes: numberIn(row.private_segment_size),
    });
  }
}

export async function readRocpd(database: Database, trace: Trace): Promise<void> {
  await database.each(
    "SELECT value FROM rocpd_metadata WHERE tag = 'schema_version'",
    ({ value }) => {
      if (parseInt(String(value)) === SCHEMA) return;
      const message = `${trace.file} is in schema ${String(value)} of rocpd, and this halprof reads schema ${SCHEMA}: give it the CSV that \`rocpd convert\` writes`;
      throw new HalprofError('UNIMPLEMENTED', message);
    },
  );
  await new RocpdParser(database, trace).read();
}
