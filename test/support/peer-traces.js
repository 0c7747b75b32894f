// One small program, and the files that other profilers would write for it. The layouts are those of
// Kineto, rocprofiler-sdk, rocprof and rocmProfileData.
import fs from 'node:fs';
import path from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { scratchPath } from './scratch.js';

/** Odd and past 2^53, so that a double cannot hold it. */
export const BOOT_NS = 9_100_000_000_000_001n;
export const EPOCH_NS = 1_767_189_312_000_000_000n;
export const [PID, TID, GPU] = [4321, 4325, 2];
export const GEMM = 'void gemm<float, 2>(float*, int)';
export const SHAPES = '[[8,16],[16,4]]';

/**
 * Each step launches two kernels, the first inside an operator, and copies a result back. Times are
 * in nanoseconds from the start. `id` joins work to its call. Lists are latest first, as the tools
 * keep no order.
 */
export function peerProgram({ steps = 3, gemmNs = 70_001 } = {}) {
  const program = { ranges: [], calls: [], kernels: [], copies: [], memory: [] };
  const { ranges, calls, kernels, copies, memory } = program;
  for (let step = 0, id = 0; step < steps; step++) {
    const span = (from, ns) => ({ start: step * 1e6 + from, end: step * 1e6 + from + ns });
    const launch = (from, kernel) => {
      calls.unshift({ name: 'hipLaunchKernel', ...span(from, 4003), id: ++id, kernel });
      kernels.unshift({ ...kernel, id, dispatch: kernels.length + 1 });
    };
    ranges.unshift({ name: `ProfilerStep#${step}`, ...span(0, 900_000), id: ++id });
    ranges.unshift({ name: 'aten::mm', shapes: SHAPES, ...span(1000, 9000), id: ++id });
    launch(2001, { name: GEMM, ...span(20_007, gemmNs), stream: 0, grid: [4, 2, 1], waves: 8 });
    launch(12_000, { name: 'add', ...span(300_000, 1999), stream: 7, grid: [3, 1, 1], waves: 3 });
    calls.unshift({ name: 'hipMemcpy', ...span(30_000, 400_000), id: ++id, bytes: 4096 });
    copies.unshift({ ...span(400_000, 5001), id, bytes: 4096 });
    memory.unshift({ ...span(500, 100), address: 0x7f00_0000_1000, bytes: 1 << 20 });
    memory.unshift({ ...span(800_000, 100), address: 0x7f00_0000_1000, bytes: -(1 << 20) });
  }
  return program;
}

export function saved(name, content) {
  const file = scratchPath(name);
  fs.writeFileSync(file, content);
  return file;
}

/** `files` has the contents by path. */
export function savedFolder(files) {
  const folder = scratchPath('traces');
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** JSON in which bigints, and strings such as `#1.500`, are bare numbers. */
export const exactJson = (value) =>
  JSON.stringify(value, (_, v) => (typeof v === 'bigint' ? `#${v}` : v)).replace(
    /"#(-?[\d.]+)"/g,
    '$1',
  );

const micros = (ns) => `#${BigInt(ns) / 1000n}.${String(BigInt(ns) % 1000n).padStart(3, '0')}`;

/** One of PyTorch's events. Its `ts` has more digits than a double. */
export const pytorchSpan = (cat, name, { start, end }, args, [pid, tid] = [PID, TID]) => ({
  ...{ ph: 'X', cat, name, pid, tid },
  ...{ ts: micros(BOOT_NS + BigInt(start)), dur: micros(end - start), args },
});

export function pytorchEvents({ ranges, calls, kernels, copies, memory }) {
  const onGpu = (cat, name, work, args) => {
    const { stream = 0, id: correlation } = work;
    const all = { device: GPU, stream, correlation, ...args };
    return pytorchSpan(cat, name, work, all, [GPU, stream]);
  };
  return [
    ...ranges.map(({ name, shapes, ...range }) =>
      pytorchSpan(shapes ? 'cpu_op' : 'user_annotation', name, range, {
        'External id': range.id,
        'Input Dims': shapes && JSON.parse(shapes),
      }),
    ),
    ...ranges.map((range) => onGpu('gpu_user_annotation', range.name, range)),
    ...calls.map(({ name, kernel, bytes, ...call }) =>
      pytorchSpan('cuda_runtime', name, call, {
        correlation: call.id,
        ...(kernel
          ? { grid: kernel.grid, block: [64, 1, 1] }
          : bytes && { bytes: `${bytes}`, kind: '2' }),
      }),
    ),
    ...kernels.map((kernel) => onGpu('kernel', kernel.name, kernel, { kind: 'Dispatch Kernel' })),
    ...copies.map((copy) => onGpu('gpu_memcpy', 'Memcpy DtoH', copy, { kind: 'DtoH' })),
    ...memory.map(({ address, bytes, held = Math.max(0, bytes), ...event }) => ({
      ...pytorchSpan('cpu_instant_event', '[memory]', event, {
        ...{ 'Total Allocated': held, Bytes: bytes, Addr: address },
        ...{ 'Device Id': 0, 'Device Type': 6 },
      }),
      ...{ ph: 'i', dur: undefined },
    })),
    { ph: 'M', name: 'process_name', pid: PID, tid: 0, args: { name: 'python' } },
    { ph: 's', cat: 'ac2g', name: 'ac2g', id: 3, pid: PID, tid: TID, ts: 1 },
    pytorchSpan('Trace', 'PyTorch Profiler (0)', { start: 0, end: 9e9 }, {}, ['Spans', 'Profiler']),
  ];
}

export const pytorchJson = (traceEvents, header = {}) =>
  exactJson({
    deviceProperties: [{ id: 0, name: 'AMD Instinct MI300X' }],
    traceEvents,
    baseTimeNanoseconds: EPOCH_NS,
    ...header,
  });

const boot = (ns) => BOOT_NS + BigInt(ns);
const workItems = ({ grid: [x, y, z] }) => [64 * x, y, z];
/** As PyTorch's `emit_nvtx` names an operator. */
const markerText = ({ name, shapes }) =>
  shapes ? `${name}, seq = 5, sizes = ${shapes.replaceAll(',', ', ')}` : name;

/** Rows are objects with the same keys. Text is quoted, and numbers are not. */
export function csvOf(rows) {
  const cell = (value) => (typeof value === 'string' ? `"${value.replaceAll('"', '""')}"` : value);
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
  return lines.map((cells) => `${cells.map(cell).join()}\n`).join('');
}

/** The rows of each table, by the end of its file's name. */
export function rocprofv3Tables({ ranges, calls, kernels, copies, memory }) {
  const timed = ({ id = 0, start, end }) => ({
    ...{ Correlation_Id: id, Start_Timestamp: boot(start), End_Timestamp: boot(end) },
  });
  const region = (Domain, Function, event) => ({
    ...{ Domain, Function, Process_Id: PID, Thread_Id: TID, ...timed(event) },
  });
  const dispatch = (k) => ({
    ...{ Agent_Id: `Agent ${GPU}`, Queue_Id: 1, Thread_Id: TID, Dispatch_Id: k.dispatch },
    ...{ Kernel_Name: k.name, LDS_Block_Size: 512, VGPR_Count: 24, SGPR_Count: 32 },
  });
  const axes = (key, [X, Y, Z]) => ({ [`${key}_X`]: X, [`${key}_Y`]: Y, [`${key}_Z`]: Z });
  return {
    agent_info: ['CPU', 'CPU', 'GPU'].map((Agent_Type, id) => ({
      ...{ Node_Id: id, Logical_Node_Id: id, Agent_Type, Cu_Count: 304 },
      ...{ Name: 'gfx942', Product_Name: id === GPU ? 'AMD Instinct MI300X' : 'EPYC' },
    })),
    kernel_trace: kernels.map((k) => ({
      ...{ Kind: 'KERNEL_DISPATCH', ...dispatch(k), Stream_Id: k.stream, ...timed(k) },
      ...{ ...axes('Workgroup_Size', [64, 1, 1]), ...axes('Grid_Size', workItems(k)) },
    })),
    counter_collection: kernels.map((k) => ({
      ...{ ...dispatch(k), Process_Id: PID, Grid_Size: 64 * k.waves, Workgroup_Size: 64 },
      ...{ Counter_Name: 'SQ_WAVES', Counter_Value: k.waves.toExponential(8), ...timed(k) },
    })),
    hip_api_trace: calls.map((call) => region('HIP_RUNTIME_API_EXT', call.name, call)),
    marker_api_trace: ranges.map((r) => region('MARKER_CORE_RANGE_API', markerText(r), r)),
    memory_copy_trace: copies.map((copy) => ({
      ...{ Kind: 'MEMORY_COPY', Direction: 'MEMORY_COPY_DEVICE_TO_HOST', Stream_Id: 0 },
      ...{ Source_Agent_Id: `Agent ${GPU}`, Destination_Agent_Id: 'Agent 0', ...timed(copy) },
    })),
    memory_allocation_trace: memory.map(({ address, bytes, ...event }) => ({
      Kind: 'MEMORY_ALLOCATION',
      Operation: `MEMORY_ALLOCATION_${bytes > 0 ? 'ALLOCATE' : 'FREE'}`,
      ...{ Agent_Id: bytes > 0 ? `Agent ${GPU}` : '', Allocation_Size: Math.max(0, bytes) },
      ...{ Address: `0x${address.toString(16)}`, ...timed(event) },
    })),
  };
}

/** The contents of a run's files, for `savedFolder`. */
export const csvFiles = (tables, prefix = `host/${PID}`) =>
  Object.fromEntries(
    Object.entries(tables).map(([name, rows]) => [`${prefix}_${name}.csv`, csvOf(rows)]),
  );

export function rocprofv3Json({ ranges, calls, kernels, copies, memory }) {
  const names = [...new Set(kernels.map(({ name }) => name))];
  const [cpu, gpu] = [{ handle: 37945 }, { handle: 18_000_000_000_000_000_001n }];
  const kinds = [
    { kind: 'NONE', operations: [] },
    { kind: 'MEMORY_COPY', operations: ['MEMORY_COPY_NONE', 'MEMORY_COPY_DEVICE_TO_HOST'] },
    { kind: 'HIP_RUNTIME_API_EXT', operations: ['hipMemcpy', 'hipLaunchKernel'] },
    { kind: 'MARKER_CORE_RANGE_API', operations: ['roctxMarkA', 'roctxThreadRangeA'] },
    {
      kind: 'MEMORY_ALLOCATION',
      operations: ['MEMORY_ALLOCATION_FREE', 'MEMORY_ALLOCATION_ALLOCATE'],
    },
  ];
  const timed = ({ id = 0, start, end }, kind, operation) => ({
    ...{ kind, operation, thread_id: TID, correlation_id: { internal: id, external: 0 } },
    ...{ start_timestamp: boot(start), end_timestamp: boot(end) },
  });
  const size = ([x, y, z]) => ({ x, y, z });
  const dispatch = (k) => ({
    ...timed(k),
    dispatch_info: {
      ...{ agent_id: gpu, queue_id: { handle: 1 }, dispatch_id: k.dispatch },
      ...{ kernel_id: names.indexOf(k.name) + 1, group_segment_size: 512 },
      ...{ workgroup_size: size([64, 1, 1]), grid_size: size(workItems(k)) },
    },
  });
  const copyArgs = (bytes) => [
    { type: 'unsigned long', name: 'sizeBytes', value: `${bytes}` },
    { type: 'hipMemcpyKind', name: 'kind', value: 'DeviceToHost' },
  ];
  const process = {
    metadata: { node: { hostname: 'node7' }, pid: PID, command: ['/usr/bin/python', 'a.py'] },
    agents: [
      { id: cpu, type: 1, logical_node_id: 0 },
      { id: gpu, type: 2, logical_node_id: GPU, gpu_id: 5555, product_name: 'AMD Instinct MI300X' },
    ],
    counters: [{ id: { handle: 9 }, name: 'SQ_WAVES' }],
    strings: {
      buffer_records: kinds,
      marker_api: ranges.map((range) => ({ key: range.id, value: markerText(range) })),
    },
    kernel_symbols: ['', ...names].map((name, id) => ({
      ...{ kernel_id: id, kernel_name: `_Z${id}.kd`, formatted_kernel_name: name },
      ...{ arch_vgpr_count: 24, sgpr_count: 32 },
    })),
    callback_records: {
      counter_collection: kernels.map((k) => ({
        ...{ thread_id: TID, dispatch_data: dispatch(k), stream_id: { handle: k.stream } },
        records: [1, k.waves - 1].map((value) => ({ counter_id: { handle: 9 }, value })),
      })),
    },
    buffer_records: {
      kernel_dispatch: kernels.map((k) => ({ ...dispatch(k), stream_id: { handle: k.stream } })),
      hip_api: calls.map((call) => ({
        ...timed(call, 2, call.kernel ? 1 : 0),
        args: call.kernel ? [] : copyArgs(call.bytes),
      })),
      marker_api: ranges.map((range) => timed(range, 3, 1)),
      memory_copy: copies.map((copy) => ({
        ...{ ...timed(copy, 1, 1), src_agent_id: gpu, dst_agent_id: cpu, bytes: copy.bytes },
      })),
      memory_allocation: memory.map(({ address, bytes, ...event }) => ({
        ...{ ...timed(event, 4, Number(bytes > 0)), agent_id: bytes > 0 ? gpu : { handle: 0 } },
        ...{ address: `0x${address.toString(16)}`, allocation_size: Math.max(0, bytes) },
      })),
    },
  };
  return exactJson({ 'rocprofiler-sdk-tool': [process] });
}

/** The bytes of a database with these rows by table. With `suffix`, views have the plain names. */
export function databaseOf(tables, suffix = '') {
  const file = scratchPath('trace.db');
  const database = new sqlite.Database(file);
  database.exec('BEGIN');
  const named = Object.entries(tables).filter(([, rows]) => rows.length > 0);
  for (const [name, [first]] of named) {
    const columns = Object.keys(first).map((key) => (key === 'id' ? 'id INTEGER' : `"${key}"`));
    database.exec(`CREATE TABLE ${name}${suffix} (${columns})`);
    if (suffix) database.exec(`CREATE VIEW ${name} AS SELECT * FROM ${name}${suffix}`);
  }
  for (const [name, rows] of named) {
    const marks = Object.keys(rows[0]).map(() => '?');
    const insert = database.prepare(`INSERT INTO ${name}${suffix} VALUES (${marks})`);
    for (const row of rows) insert.run(Object.values(row));
    insert.finalize();
  }
  database.exec('COMMIT');
  database.close();
  return fs.readFileSync(file);
}

/** Numbers texts as they are met, in `rows`. */
function stringTable(rows) {
  return (string) =>
    rows.find((row) => row.string === string)?.id ?? rows.push({ id: rows.length + 1, string });
}

export function rocpdTables({ ranges, calls, kernels, copies, memory }, { guid = 'a', rank } = {}) {
  const [strings, events, args, values] = [[], [], [], []];
  const text = stringTable(strings);
  const names = [...new Set(kernels.map(({ name }) => name))];
  const timed = ({ id = 0, start, end }, category, extdata = {}) => ({
    ...{ pid: 1, tid: 1, start: boot(start), end: boot(end) },
    event_id: events.push({
      ...{ id: events.length + 1, category_id: text(category), stack_id: id, correlation_id: 0 },
      extdata: JSON.stringify(extdata),
    }),
  });
  const axes = (key, [x, y, z]) => ({ [`${key}_x`]: x, [`${key}_y`]: y, [`${key}_z`]: z });
  const environment = JSON.stringify({ RANK: rank?.toString(), HF_TOKEN: 'hf_secret' });
  const tables = {
    rocpd_metadata: [{ tag: 'schema_version', value: '3' }],
    rocpd_info_node: [{ id: 1, hostname: 'node7' }],
    rocpd_info_process: [{ id: 1, pid: PID + (rank ?? 0), command: 'python a.py', environment }],
    rocpd_info_thread: [{ id: 1, tid: TID }],
    rocpd_info_pmc: [{ id: 9, name: 'SQ_WAVES' }],
    rocpd_info_agent: ['CPU', 'GPU'].map((type, id) => ({
      ...{ id, nid: 1, type, logical_index: id * (GPU + (rank ?? 0)), name: 'gfx942' },
      ...{ product_name: 'AMD Instinct MI300X', extdata: '{"cu_count": 304}' },
    })),
    rocpd_info_kernel_symbol: names.map((name, id) => ({
      ...{ id, kernel_name: `_Z${id}.kd`, display_name: name },
      ...{ arch_vgpr_count: 24, accum_vgpr_count: 0, sgpr_count: 32 },
    })),
    rocpd_string: strings,
    rocpd_event: events,
    rocpd_arg: args,
    rocpd_region: [
      ...calls.map((call) => {
        const row = { ...timed(call, 'HIP_RUNTIME_API_EXT'), name_id: text(call.name) };
        if (call.bytes)
          args.push({ event_id: row.event_id, name: 'sizeBytes', value: `${call.bytes}` });
        return row;
      }),
      ...ranges.map((range) => ({
        ...timed(range, 'MARKER_CORE_RANGE_API', { message: markerText(range) }),
        name_id: text('roctxThreadRangeA'),
      })),
    ],
    rocpd_memory_copy: copies.map((copy) => ({
      ...{ ...timed(copy, 'MEMORY_COPY'), name_id: text('MEMORY_COPY_DEVICE_TO_HOST') },
      ...{ src_agent_id: 1, dst_agent_id: 0, size: copy.bytes, stream_id: 0 },
    })),
    rocpd_memory_allocate: memory.map(({ address, bytes, ...event }) => ({
      ...{ ...timed(event, 'MEMORY_ALLOCATION'), agent_id: bytes > 0 ? 1 : null, address },
      ...{ type: bytes > 0 ? 'ALLOC' : 'FREE', level: 'REAL', size: Math.max(0, bytes) },
    })),
    rocpd_pmc_event: values,
    rocpd_kernel_dispatch: kernels.map((k) => {
      const row = timed(k, 'KERNEL_DISPATCH');
      for (const value of [1, k.waves - 1])
        values.push({ event_id: row.event_id, pmc_id: 9, value });
      return {
        ...{ ...row, agent_id: 1, kernel_id: names.indexOf(k.name), dispatch_id: k.dispatch },
        ...{ queue_id: 1, stream_id: k.stream, group_segment_size: 512 },
        ...{ ...axes('workgroup_size', [64, 1, 1]), ...axes('grid_size', workItems(k)) },
      };
    }),
  };
  for (const row of Object.values(tables).flat()) row.guid = guid;
  return tables;
}

export const rocpdDatabase = (tables) => databaseOf(tables, '_0000_abcd');

export function rpdTables({ ranges, calls, kernels, copies }) {
  const strings = [];
  const text = stringTable(strings);
  // Ids of a later process in one file are past 32 bits.
  const apiId = ({ id }) => 2 ** 33 + id;
  const api = (event, name, args) => ({
    ...{ id: apiId(event), pid: PID, tid: TID, start: boot(event.start), end: boot(event.end) },
    ...{ apiName_id: text(name), args_id: text(args) },
  });
  const work = [...kernels, ...copies];
  return {
    rocpd_string: strings,
    rocpd_api: [
      ...calls.map((call) => api(call, call.name, '')),
      ...ranges.map((range) => api(range, 'UserMarker', markerText(range))),
      api({ id: 1e6, start: 0, end: 5 }, 'OpTable::writeRows', 'count=9'),
    ],
    rocpd_op: work.map(({ name, stream = 0, start, end }, id) => ({
      ...{ id, gpuId: GPU, queueId: stream, start: boot(start), end: boot(end) },
      description_id: text(name ?? ''),
      opType_id: text({ [GEMM]: 'KernelExecution', add: 'Task' }[name] ?? 'CopyDeviceToHost'),
    })),
    rocpd_api_ops: work.map((event, id) => ({ api_id: apiId(event), op_id: id })),
    rocpd_kernelapi: kernels.map((k) => ({
      ...{ api_ptr_id: apiId(k), gridX: k.grid[0], gridY: k.grid[1], gridZ: 1 },
      ...{
        workgroupX: 64,
        workgroupY: 1,
        workgroupZ: 1,
        groupSegmentSize: 512,
        privateSegmentSize: 0,
      },
    })),
    rocpd_copyapi: copies.map((copy) => ({ api_ptr_id: apiId(copy), size: copy.bytes, kind: 2 })),
    rocpd_counter: kernels.map((k, id) => ({
      op_id: id,
      name_id: text('SQ_WAVES'),
      value: k.waves,
    })),
  };
}

/** The rows of rocprof's results.csv. */
export const rocprofRows = ({ kernels }) =>
  kernels.map((k) => ({
    ...{ Index: k.dispatch - 1, KernelName: `${k.name} [clone .kd]`, 'gpu-id': GPU, 'queue-id': 0 },
    ...{ pid: PID, tid: TID, grd: 64 * k.waves, wgr: 64, lds: 512, arch_vgpr: 24, sgpr: 32 },
    ...{ sig: '0x0', SQ_WAVES: k.waves, DispatchNs: boot(k.start - 3000) },
    ...{ BeginNs: boot(k.start), EndNs: boot(k.end), CompleteNs: boot(k.end + 9000) },
  }));

/** By format: writes a program's trace, and returns the path to open. */
export const PEER_WRITERS = {
  'pytorch-json': (program) => saved('a.pt.trace.json', pytorchJson(pytorchEvents(program))),
  'rocprofv3-csv': (program) => savedFolder(csvFiles(rocprofv3Tables(program))),
  'rocprofv3-json': (program) => saved('a_results.json', rocprofv3Json(program)),
  rocpd: (program) => saved('a_results.db', rocpdDatabase(rocpdTables(program))),
  'rocprof-csv': (program) => saved('results.csv', csvOf(rocprofRows(program))),
  rpd: (program) => saved('trace.rpd', databaseOf(rpdTables(program))),
};
