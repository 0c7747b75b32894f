// What is particular to the files of rocprofv3, rocprof and rpd.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import sqlite from 'node-sqlite3-wasm';
import {
  csvFiles,
  csvOf,
  databaseOf,
  GEMM,
  peerProgram,
  rocpdDatabase,
  rocpdTables,
  rocprofRows,
  rocprofv3Json,
  rocprofv3Tables,
  rpdTables,
  saved,
  savedFolder,
} from '../support/peer-traces.js';
import { codesOf, csvRowsOf, summaryOf, withCapture } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

const pick = (rows, ...keys) => rows.map((row) => keys.map((key) => row[key]));
const kernelCount = ({ kernels }) => kernels.reduce((sum, { count }) => sum + count, 0);
const runOf = (tables) => savedFolder(csvFiles(tables));
const tables = () => rocprofv3Tables(peerProgram());

test('a folder has each run once, in whatever formats it was written', async () => {
  const folder = savedFolder({
    ...csvFiles(tables(), 'host/11'),
    ...csvFiles(tables(), 'host/12'),
    'host/12_results.json': rocprofv3Json(peerProgram()),
    'host/12_results.db': rocpdDatabase(rocpdTables(peerProgram())),
    'host/12_kernel_stats.csv': '"Name","Calls","TotalDurationNs"\n"add",3,5997\n',
    'notes.csv': 'a,b\n1,2\n',
  });
  const descriptors = () => fs.readdirSync('/dev/fd').length;
  const before = descriptors();
  const summary = await summaryOf(folder);
  assert.equal(descriptors(), before);
  assert.deepEqual(pick(summary.sessions, 'format').flat().sort(), ['rocpd', 'rocprofv3-csv']);
  assert.equal(kernelCount(summary), 12);
});

test('with no HIP trace, a kernel has the correlation id of its range', async () => {
  const program = peerProgram();
  for (const kernel of program.kernels)
    kernel.id = program.ranges.find(({ start }) => start < kernel.start).id;
  const { kernel_trace, marker_api_trace } = rocprofv3Tables(program);
  const [row] = await csvRowsOf(runOf({ kernel_trace, marker_api_trace }));
  assert.equal(row.range_path, 'ProfilerStep#0/aten::mm');
});

test('with an HSA trace, a kernel has the correlation id of the doorbell inside its launch', async () => {
  const run = tables();
  run.hsa_api_trace = run.hip_api_trace.map((call) => ({
    ...{ ...call, Domain: 'HSA_CORE_API', Function: 'hsa_signal_store_screlease' },
    Correlation_Id: call.Correlation_Id + 1000,
    ...{ Start_Timestamp: call.Start_Timestamp + 10n, End_Timestamp: call.Start_Timestamp + 20n },
  }));
  for (const kernel of run.kernel_trace) kernel.Correlation_Id += 1000;
  const summary = await summaryOf(runOf(run));
  assert.match(
    summary.problems.map(({ message }) => message).join(),
    /^[^,]*, so its completeness is unknown$/,
  );
  assert.deepEqual(pick(summary.calls, 'name').flat(), ['hipMemcpy', 'hipLaunchKernel']);
  const [row] = await csvRowsOf(runOf(run));
  assert.equal(row.range_path, 'ProfilerStep#0/aten::mm');
});

test("RCCL's collectives are operators", async () => {
  const { kernel_trace, hip_api_trace, marker_api_trace } = tables();
  const rccl_api_trace = marker_api_trace.map((row) => ({
    ...{ ...row, Domain: 'RCCL_API' },
    Function: row.Function.startsWith('aten') ? 'ncclAllReduce' : 'ncclCommCount',
  }));
  const rows = await csvRowsOf(runOf({ kernel_trace, hip_api_trace, rccl_api_trace }));
  assert.deepEqual(pick(rows.slice(0, 2), 'range_path').flat(), ['ncclAllReduce', '']);
});

test('a gap in the dispatch ids is a sign of loss', async () => {
  const { problems } = await summaryOf(
    runOf({ kernel_trace: tables().kernel_trace.toSpliced(2, 2) }),
  );
  assert.match(problems[0].message, /unknown; its dispatch ids skip 2 numbers$/);
});

test('a run that was filtered has gaps that are no stalls', async () => {
  const stalled = tables().kernel_trace.map((row, i) => {
    const [Start_Timestamp, End_Timestamp] = [row.Start_Timestamp, row.End_Timestamp].map(
      (ns) => ns + (i < 2 ? 900_000_000n : 0n),
    );
    return { ...row, Start_Timestamp, End_Timestamp };
  });
  const filtered = stalled.map((row) => ({ ...row, Dispatch_Id: 100 * row.Dispatch_Id }));
  for (const [kernel_trace, expected] of [
    [stalled, [0, 'STALL']],
    [filtered, [495, undefined]],
  ]) {
    const { dispatches, findings } = await summaryOf(runOf({ kernel_trace }));
    assert.deepEqual([dispatches.filtered, findings[0]?.code], expected);
  }
});

test("an agent is a number, or its place among the GPUs, and a CPU's memory is pinned", async () => {
  for (const [agent, device] of [
    [2, 2],
    ['GPU 0', 0],
  ]) {
    const run = tables();
    for (const row of [...run.kernel_trace, ...run.counter_collection]) row.Agent_Id = agent;
    for (const row of run.memory_allocation_trace) row.Agent_Id &&= 'Agent 1';
    const summary = await summaryOf(runOf(run));
    assert.deepEqual(pick(summary.devices, 'device', 'name'), [[device, 'AMD Instinct MI300X']]);
    assert.deepEqual(pick(summary.memoryBySite, 'device', 'memory'), [[null, 'pinned']]);
  }
});

test('older tables of counters have no times', async () => {
  const rows = tables().counter_collection;
  for (const row of rows) for (const key of ['Start_Timestamp', 'End_Timestamp']) delete row[key];
  const summary = await summaryOf(runOf({ counter_collection: rows }));
  assert.deepEqual(codesOf(summary), ['TIMES_MISSING', 'COMPLETENESS_UNKNOWN']);
  assert.deepEqual(pick(summary.kernels, 'count', 'untimed').join(' '), '3,3 3,3');
  assert.deepEqual(pick(summary.counters, 'total').flat().sort(), [24, 9]);
});

test("a tool's metrics keep their fractions, also beside a run that has only whole values", async () => {
  const runWith = (values) => {
    const rows = tables().counter_collection.slice(0, values.length);
    rows.forEach((row, i) => Object.assign(row, { Counter_Name: 'Hit', Counter_Value: values[i] }));
    return runOf({ counter_collection: rows });
  };
  const runs = [runWith([7, 8]), runWith([10.625, -0.5])];
  const { counters, collection } = await summaryOf(runs[1]);
  assert.deepEqual(pick(counters, 'kernel', 'total'), [
    [GEMM, -0.5],
    ['add', 10.625],
  ]);
  assert.equal(collection.timingDisturbed, true);
  const cells = pick(await csvRowsOf(runs), 'Hit').flat();
  assert.deepEqual(cells.sort(), ['-0.5', '10.625', '7', '8']);
});

test("rocprofiler-compute's folder is the one table that joins its passes", async () => {
  const table = csvOf(
    rocprofRows(peerProgram()).map((row) => ({
      ...{ Dispatch_ID: row.Index, GPU_ID: 0, Kernel_Name: row.KernelName, SQ_WAVES: row.SQ_WAVES },
      ...{ Start_Timestamp: row.BeginNs, End_Timestamp: row.EndNs, Correlation_ID: 0 },
    })),
  );
  const summary = await summaryOf(savedFolder({ 'pmc_perf.csv': table, 'pmc_perf_0.csv': table }));
  assert.deepEqual(pick(summary.counters, 'name', 'kernel', 'total'), [
    ['SQ_WAVES', GEMM, 24],
    ['SQ_WAVES', 'add', 9],
  ]);
});

test('a merged database repeats ids, and only the rank is taken from its environment', async () => {
  const [first, second] = [
    rocpdTables(peerProgram(), { guid: 'a', rank: 0 }),
    rocpdTables(peerProgram({ steps: 2 }), { guid: 'b', rank: 1 }),
  ];
  for (const [name, rows] of Object.entries(second)) first[name].push(...rows);
  const file = saved('merged.db', rocpdDatabase(first));
  const summary = await summaryOf(file);
  assert.equal(pick(summary.ranks, 'rank', 'kernels').join(' '), '0,6 1,4');
  assert.deepEqual(codesOf(summary), ['COMPLETENESS_UNKNOWN']);
  const output = scratchPath();
  await withCapture(file, (capture) => capture.export('ireeperf-jsonl', output));
  assert.doesNotMatch(fs.readFileSync(output, 'utf8') + JSON.stringify(summary), /hf_secret/);
});

test('a later schema of rocpd is refused, with a way round', async () => {
  const later = rocpdTables(peerProgram());
  later.rocpd_metadata[0].value = '4.0.0';
  await assert.rejects(
    summaryOf(saved('a.db', rocpdDatabase(later))),
    /schema 4\.0\.0 .*rocpd convert/,
  );
});

test('a database that is still open is read with its log, and left as it is', async () => {
  const folder = savedFolder({ 'a.db': rocpdDatabase(rocpdTables(peerProgram())) });
  const writer = new sqlite.Database(`${folder}/a.db`);
  writer.exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
    DELETE FROM rocpd_kernel_dispatch_0000_abcd WHERE dispatch_id = 6`);
  const listing = () =>
    fs.readdirSync(folder).map((name) => [name, fs.statSync(`${folder}/${name}`).mtimeMs]);
  const before = listing();
  assert.equal(kernelCount(await summaryOf(`${folder}/a.db`)), 5);
  assert.deepEqual(listing(), before);
  writer.close();
});

test("rocm-trace-lite's name for the key of rpd's tables makes no difference", async () => {
  const answersOf = async (key) => {
    const all = rpdTables(peerProgram());
    for (const name of ['rocpd_kernelapi', 'rocpd_copyapi'])
      all[name] = all[name].map(({ api_ptr_id: id, ...rest }) => ({ [key]: id, ...rest }));
    const summary = await summaryOf(saved('trace.db', databaseOf(all)));
    return [codesOf(summary), summary.kernels, summary.copies];
  };
  assert.deepEqual(await answersOf('api_id'), await answersOf('api_ptr_id'));
});
