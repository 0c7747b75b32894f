// rpd, the SQLite format of rocmProfileData. Its tables also begin with `rocpd_`, but are others.
import { ensure } from '../../../base/maps.js';
import { DIRECTION_OF_KIND, directionIn } from '../call-kinds.js';
import { placeOf, type DevicePlace, type Timed, type Trace } from '../trace.js';
import {
  numberIn,
  textIn,
  timeIn,
  type Cell,
  type Database,
  type DatabaseRow,
} from './database.js';

/** A kernel of a graph is a `Task`. */
const KERNEL_TYPES = /^(Kernel|Task$|Dispatch)/;
/** In schema 3, calls of these domains are ranges, named by the call. */
const FRAMEWORK_DOMAINS = ['torch', 'miopen'];

function timed(trace: Trace, row: DatabaseRow): Timed {
  const pid = numberIn(row.pid) || 0;
  const startNs = trace.time(timeIn(row.start));
  return {
    process: Object.assign(trace.process(pid), { pid }),
    thread: numberIn(row.tid),
    startNs,
    durationNs: trace.time(timeIn(row.end)) - startNs,
    correlation: numberIn(row.api_id),
  };
}

/** The columns of a table that adds to calls, or NULLs if the file lacks it, and its join to `a`. */
function extension(database: Database, table: string, columns: string[]): [string, string] {
  if (!database.has(table)) return [columns.map((name) => `NULL AS ${name}`).join(), ''];
  // rocm-trace-lite writes the same tables with another name for their key.
  const key = database.hasColumn(table, 'api_ptr_id') ? 'api_ptr_id' : 'api_id';
  return [
    columns.map((name) => `${table}.${name}`).join(),
    `LEFT JOIN ${table} ON ${table}.${key} = a.id`,
  ];
}

async function readCalls(database: Database, trace: Trace): Promise<void> {
  const { texts } = trace;
  // Schema 3 added domains, and a table of its own for arguments.
  const newer = database.has('rocpd_ustring');
  const [copy, copyJoin] = extension(database, 'rocpd_copyapi', ['size', 'kind']);
  const [operator, operatorJoin] = extension(database, 'ext_autogradapi', [
    'autogradName_id',
    'sizes',
  ]);
  const sql = `
    SELECT a.id AS api_id, a.pid, a.tid, a.start, a."end", ${copy}, ${operator},
      (SELECT string FROM rocpd_string WHERE id = a.apiName_id) AS name,
      (SELECT string FROM ${newer ? 'rocpd_ustring' : 'rocpd_string'} WHERE id = a.args_id) AS args,
      ${newer ? '(SELECT string FROM rocpd_string WHERE id = a.domain_id)' : 'NULL'} AS domain
    FROM rocpd_api a ${copyJoin} ${operatorJoin}`;
  await database.each(sql, (row) => {
    const [name, args, domain] = [textIn(row.name), textIn(row.args), textIn(row.domain)];
    if (name === 'UserMarker' && row.autogradName_id !== null && !args.includes(', ')) {
      trace.operator(
        timed(trace, row),
        texts.id(args),
        texts.id(textIn(row.sizes).replaceAll(' ', '')),
      );
    } else if (name === 'UserMarker') trace.marker(timed(trace, row), args);
    else if (FRAMEWORK_DOMAINS.includes(domain)) trace.marker(timed(trace, row), name);
    else if (/^(hip|cu)/.test(name)) {
      const details = {
        bytes: numberIn(row.size) || Number(/\bsize=(\w+)/.exec(args)?.[1]),
        direction: DIRECTION_OF_KIND[numberIn(row.kind)],
      };
      trace.call(timed(trace, row), texts.id(name), details);
    }
  });
}

/** Pairs of a name and a value, by operation. */
async function readCounters(
  database: Database,
  trace: Trace,
): Promise<Map<Cell, [number, number][]>> {
  const counters = new Map<Cell, [number, number][]>();
  if (!database.has('rocpd_counter')) return counters;
  const sql =
    'SELECT op_id, value, string FROM rocpd_counter JOIN rocpd_string s ON s.id = name_id';
  await database.each(sql, (row) =>
    ensure(counters, row.op_id, () => []).push([
      trace.texts.id(textIn(row.string)),
      numberIn(row.value),
    ]),
  );
  return counters;
}

async function readOperations(database: Database, trace: Trace): Promise<void> {
  const sizes = ['grid', 'workgroup'].flatMap((size) => [`${size}X`, `${size}Y`, `${size}Z`]);
  const [kernel, kernelJoin] = extension(database, 'rocpd_kernelapi', [
    ...sizes,
    'groupSegmentSize',
    'privateSegmentSize',
  ]);
  const sql = `
    SELECT o.id, o.gpuId, o.queueId, o.start, o."end", o.description_id, l.api_id, a.pid, a.tid, ${kernel},
      (SELECT string FROM rocpd_string WHERE id = o.opType_id) AS type
    FROM rocpd_op o LEFT JOIN rocpd_api_ops l ON l.op_id = o.id LEFT JOIN rocpd_api a ON a.id = l.api_id ${kernelJoin}`;
  const names = new Map<unknown, number>();
  await database.each(
    'SELECT id, string FROM rocpd_string WHERE id IN (SELECT description_id FROM rocpd_op)',
    (row) => names.set(row.id, trace.texts.id(textIn(row.string))),
  );
  const onlyPid = trace.processes.length === 1 ? trace.processes[0].pid : null;
  const counters = await readCounters(database, trace);
  let previous: unknown;
  await database.each(sql, (row) => {
    // An operation that several calls are linked to comes once for each.
    if (row.id === previous) return;
    previous = row.id;
    row.pid ??= onlyPid;
    const [type, stream] = [textIn(row.type), numberIn(row.queueId)];
    const place = (): DevicePlace => ({
      device: trace.devices.use(numberIn(row.gpuId)),
      queue: stream,
      stream,
    });
    const size = (key: string): number =>
      trace.size(numberIn(row[`${key}X`]), numberIn(row[`${key}Y`]), numberIn(row[`${key}Z`]));
    if (/^(Copy|Memcpy)/i.test(type)) trace.copy(timed(trace, row), place(), 0, directionIn(type));
    else if (/^(Fill|Memset)/i.test(type)) trace.fill(timed(trace, row), place(), 0);
    else if (KERNEL_TYPES.test(type)) {
      const event = timed(trace, row);
      const dispatchId = event.process.kernels + 1;
      trace.kernel(event, {
        ...place(),
        dispatchId,
        name: names.get(row.description_id) ?? 0,
        grid: size('grid'),
        workgroup: size('workgroup'),
        groupBytes: numberIn(row.groupSegmentSize),
        privateBytes: numberIn(row.privateSegmentSize),
      });
      trace.counters(event.process, dispatchId, placeOf(event), counters.get(row.id) ?? []);
    }
  });
}

export async function readRpd(database: Database, trace: Trace): Promise<void> {
  trace.gridUnit = 'by-call';
  await readCalls(database, trace);
  await readOperations(database, trace);
}
