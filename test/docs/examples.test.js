// Runs each fenced example of the manual. A fragment gets the names that it assumes, and no more.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import { test } from 'node:test';
import { condaPrefix, root } from '../../scripts/tools.js';
import * as counting from '../counters/scenes.js';
import { HALPROF_FLAGS, hsaAddon } from '../embed/programs.js';
import { chainModel } from '../onnxruntime/models.js';
import { skip, worker } from '../record/programs.js';
import { gpuSession } from '../support/gpu-session.js';
import { hipMachine } from '../support/hip.js';
import { PEER_WRITERS, peerProgram } from '../support/peer-traces.js';
import { pytorchPrefix } from '../support/environments.js';
import { withPackage } from '../support/python.js';
import { codesOf, csvRowsOf, summaryOf, withCapture } from '../support/reading.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { syntheticServer } from '../support/synthetic-server.js';
import { EXAMPLES, Project } from './manual.js';

const covered = new Set([
  'README.md sh 2', // These are the tests, and test/onnxruntime and test/embed run the two demos.
  'README.md js 1', // test/package
  ...['sh 1', 'sh 2'].map((key) => `install.md ${key}`), // test/package
  'recipes.md python 1', // It needs vLLM, and the page says that it has not been run.
]);

for (const key of EXAMPLES.keys()) if (key.startsWith('guide.md')) covered.add(key); // guide.test.js

function runs(key, options, check) {
  covered.add(key);
  test(key, options, (t) => check(t, EXAMPLES.get(key)));
}

const countsOf = ({ kernels }) => kernels.map(({ name, count }) => [name, count]);

function gemmCapture({ rank = 0, ns = 7 } = {}) {
  const gpu = gpuSession({ hostName: `node${rank}` });
  gpu.session.add('processes', [{ pid: 100, rank }]);
  for (let start = 1; start < 3000; start += 100) gpu.dispatch([['sgemm', start, start + ns]]);
  return gpu.end().write();
}

function withCaptures(project, names) {
  for (const name of names) project.link(`${name}.halprof`, gemmCapture());
  return project;
}

function assertReportAndTrace(project) {
  for (const name of ['report.html', 'run.pftrace'])
    assert.match(fs.readFileSync(project.path(name), 'latin1'), /sgemm|timed_/);
}

/** On the virtual GPU, `python serve.py` is an HSA program that ends as `end` says. */
function server(t, end) {
  const script = `#!/bin/sh\nexec '${worker.join("' '")}' end=${end}\n`;
  return new Project(t, virtualGpu().env).write('bin/python', script);
}

/** Runs lines that start a recorder in the background, and stops it even if they fail. */
function controlled(t, script) {
  const project = server(t, 'never');
  const local = script.replaceAll('/run/user/1000/halprof', project.path('socket'));
  return project.shell(`trap 'kill $!; wait $! || true' EXIT\n${local}`);
}

/** Builds C or C++ statements into a HIP program, and records it. Resolves with the capture. */
async function recordedStatements(t, statements) {
  const project = new Project(t, hipMachine('6.3.3').env).write(
    'example.cc',
    `#include <halprof.h>
     #include "hip_program.h"
     int main(int, char** argv) {
       hipStream_t stream;
       HIP_CHECK(hipStreamCreate(&stream));
       (void)argv;
       ${statements}
       HIP_CHECK(hipStreamSynchronize(stream));
     }`,
  );
  // Unlike C, C++ warns of the fields that a designated initialiser leaves out.
  const flags = ['-std=c++20', '-Wno-missing-field-initializers', '-Wno-unused-result'];
  const program = rocm('6.3.3').program(project.path('example.cc'), {
    flags: [...flags, ...HALPROF_FLAGS],
  });
  await project.run('halprof', 'record', '--strict', '-o', 'run.halprof', program, codeObject());
  return project.path('run.halprof');
}

runs('README.md sh 1', {}, async (t, script) => {
  const project = new Project(t)
    .link('bin/halprof.js', `${root}/bin/halprof.js`)
    .link('trace.json', PEER_WRITERS['pytorch-json'](peerProgram()));
  // test/package runs the installation.
  assert.match(await project.shell(script.replace(/^npm install .*/, '')), /aten::mm/);
});

runs('README.md sh 3', { skip }, async (t, script) => {
  const project = withCaptures(server(t, 'shutdown'), ['before', 'after']);
  // test/package runs the installation.
  await project.shell(script.replace(/^npm install .*/, '').replaceAll('npx ', ''));
  assertReportAndTrace(project);
});

runs('analysis.md sh 1', {}, async (t, script) => {
  const project = withCaptures(new Project(t), ['run', 'before', 'after']);
  assert.match(await project.shell(script), /sgemm/);
  assertReportAndTrace(project);
});

runs('other-profilers.md sh 1', {}, async (t, script) => {
  const project = new Project(t);
  for (const [name, format] of [
    ['trace.json', 'pytorch-json'],
    ['rocprof_out', 'rocprofv3-csv'],
    ['before_results.db', 'rocpd'],
    ['after_results.db', 'rocpd'],
    ['trace.rpd', 'rpd'],
  ])
    project.link(name, PEER_WRITERS[format](peerProgram()));
  assert.match(await project.shell(script), /aten::mm[^]*Passed --fail-above 5/);
  assert.match(fs.readFileSync(project.path('report.html'), 'utf8'), /gemm/);
});

runs('diff.md sh 1', {}, async (t, script) => {
  const project = withCaptures(new Project(t), ['before', 'after']);
  assert.match(await project.shell(script), /sgemm[^]*Passed --fail-above 5/);
});

const duckdb = requirement(() => condaPrefix('duckdb', ['duckdb-cli=1.5']));

runs('report.md sh 1', {}, async (t, script) => {
  const project = new Project(t).link('run.halprof', syntheticServer({ steps: 20 }).write());
  await project.shell(script);
  const page = (name) => fs.readFileSync(project.path(name), 'utf8');
  assert.match(page('report.html'), /Steps: 20 of decode/);
  assert.match(page('forward.html'), /Steps: 20 of the ranges forward/);
});

runs('tables.md sh 1', {}, async (t, script) => {
  const project = new Project(t).link('run.halprof', syntheticServer({ steps: 2 }).write());
  await project.shell(script);
  const lines = (name) => fs.readFileSync(project.path(name), 'utf8').split('\n').length - 2;
  assert.deepEqual([lines('kernels.csv'), lines('calls.csv')], [60, 64]);
  assert.equal(fs.readdirSync(project.path('tables')).length, 6);
});

// The first of these makes the views that the others query.
for (const number of [1, 2, 3, 4]) covered.add(`tables.md sql ${number}`);
runs('tables.md sh 2', { skip: duckdb.skip }, async (t, script) => {
  const project = new Project(t);
  for (const [rank, slowdown] of [1, 1, 1.5].entries()) {
    const server = syntheticServer({ steps: 20, rank, slowdown, hostName: `node${rank}` });
    project.link(`rank${rank}.halprof`, server.write());
  }
  await project.shell(script);
  const rows = async (number, ...columns) => {
    const sql = [1, number].map((n) => EXAMPLES.get(`tables.md sql ${n}`)).join('');
    const found = JSON.parse(await project.run(`${duckdb.value}/bin/duckdb`, '-json', '-c', sql));
    return found.map((row) => columns.map((column) => row[column]).join());
  };
  assert.deepEqual(await rows(2, 'host', 'rank', 'ratio'), Array(5).fill('node2,2,1.5'));
  assert.deepEqual(
    await rows(3, 'step', 'longest'),
    Array(3).fill('17,void sort_cache<int>(int*, unsigned long)'),
  );
  assert.deepEqual(
    await rows(4, 'rank', 'name', 'kernels'),
    [2, 0, 1].map((rank) => `${rank},hipLaunchKernel,601`),
  );
});

runs('analysis.md js 1', {}, async (t, source) => {
  const output = await withCaptures(new Project(t), ['run']).node(source);
  assert.equal(output, `true 7\n${'100 7n\n'.repeat(30)}`);
});

runs('exports.md sh 1', {}, async (t, script) => {
  const project = withCaptures(new Project(t), ['run', 'rank0', 'rank1']);
  await withCapture(gemmCapture(), (capture) =>
    capture.export('ireeprof', project.path('run.ireeprof')),
  );
  const rows = (await project.shell(script)).trim().split('\n').map(JSON.parse);
  assert.equal(rows.filter((row) => row.record_type === 'dispatch_event').length, 30);
  assert.deepEqual(countsOf(await summaryOf(project.path('run.json'))), [['sgemm', 30]]);
  assert.deepEqual(countsOf(await summaryOf(project.path('job.halprof'))), [['sgemm', 60]]);
});

runs('recording.md sh 1', { skip }, async (t, script) => {
  const project = server(t, 'shutdown');
  project.env.LD_LIBRARY_PATH = rocm('6.3.3').libDir;
  await project.shell(script);
  const { complete, dispatches } = await summaryOf(project.path('run.halprof'));
  assert.deepEqual([complete, dispatches.recorded], [true, 10]);
});

runs('recording.md sh 2', { skip }, async (t, script) => {
  const [started, stopped] = (await controlled(t, script)).match(/^.*\.halprof$/gm);
  assert.equal(started, stopped);
  assert.ok(!codesOf(await summaryOf(stopped)).includes('SESSION_NOT_ENDED'));
});

runs('recording.md sh 3', { skip }, async (t, script) => {
  const [dump] = (await controlled(t, script)).match(/^.*\.halprof$/m);
  assert.ok(codesOf(await summaryOf(dump)).includes('SESSION_PARTIAL'));
});

runs('production.md sh 1', { skip }, async (t, script) => {
  const output = await controlled(t, script.replace('--metrics 9400', '--metrics 0'));
  assert.match(output, /^(Not r|R)ecording/m);
  assert.equal(JSON.parse(/^\{$[^]*^\}$/m.exec(output)[0]).dumps, 0);
});

runs('recording.md js 1', { skip }, async (t, source) => {
  const project = server(t, 'shutdown');
  assert.match(await project.node(source), /^exit status 0, 10 dispatches$/m);
  assert.equal((await summaryOf(project.path('run.halprof'))).complete, true);
});

runs('embedding.md js 1', {}, async (t, source) => {
  const [inMain, inWorker] = source.split('\n\n');
  const project = new Project(t).write(
    'worker.mjs',
    `import { workerData } from 'node:worker_threads';
     import { openSharedDevice } from 'halprof';
     ${inWorker}
     recorder.hostExecution({ startNs: process.hrtime.bigint() });`,
  );
  await project.node(`
    import { once } from 'node:events';
    import { Worker } from 'node:worker_threads';
    import { fileSink, openDevice } from 'halprof';
    const [device, file] = [await openDevice({ driver: 'host' }), './worker.mjs'];
    const families = ['host-execution'];
    const session = await device.beginProfiling({ families, sink: fileSink('run.halprof') });
    const worker = ${inMain}
    await once(worker, 'exit');
    await session.end();`);
  const rows = await csvRowsOf(project.path('run.halprof'));
  assert.deepEqual(
    rows.map(({ queue }) => queue),
    ['1'],
  );
});

runs('embedding.md js 2', { skip }, async (t, source) => {
  const release = rocm('6.3.3');
  const project = new Project(t, virtualGpu({ preload: release.preload }).env).write(
    'node_modules/some-rocm-addon/index.js',
    `module.exports = require(${JSON.stringify(hsaAddon(release))});`,
  );
  const output = await project.node(`
    import { setTimeout } from 'node:timers/promises';
    import { memorySink, openDevice } from 'halprof';
    ${source}
    const families = ['dispatch-events'];
    const session = await device.beginProfiling({ families, sink: memorySink() });
    runtime.default.start(${JSON.stringify(codeObject())});
    while (runtime.default.submitted() < 10) await setTimeout(5);
    runtime.default.stop();
    console.log((await session.end()).dispatches.recorded);`);
  assert.ok(Number(output) >= 10, output);
});

runs('embedding.md c 1', { skip }, async (t, statements) => {
  const file = await recordedStatements(
    t,
    `const char* names[] = {"matmul"};
     halprof_function_t matmul;
     halprof_register_executable("model", names, 1, &matmul);
     const uint64_t request_id = 7, bytes = 256;
     const int64_t start_ns = halprof_now_ns();
     char* buffer = AllocateDevice<char>(bytes);
     ${statements}`,
  );
  const rows = await csvRowsOf(file);
  assert.deepEqual(rows.map(({ source, range }) => `${source} ${range}`).sort(), [
    'dispatch request',
    'host request',
  ]);
});

runs('launch-timing.md js 1', { skip }, async (t, source) => {
  const project = new Project(t, hipMachine('6.3.3').env).link('kernels.hsaco', codeObject());
  const output = await project.node(`${source} console.log(source, intervals[0].label);`);
  assert.equal(output, 'dispatch add\n');
  const { complete, kernels } = await summaryOf(project.path('run.halprof'));
  const sampled = kernels.find((kernel) => kernel.source === 'events');
  assert.deepEqual([complete, sampled.name, sampled.launches], [true, 'increment_words', 1000]);
});

runs('launch-timing.md c 1', { skip }, async (t, statements) => {
  const file = await recordedStatements(
    t,
    `hipModule_t module;
     HIP_CHECK(hipModuleLoad(&module, argv[1]));
     hipFunction_t function = FindFunction(module, "timed_wait");
     uint64_t duration_ns = 1000;
     void* parameters[] = {&duration_ns};
     ${statements}`,
  );
  const { kernels, launchTiming } = await summaryOf(file);
  const sampled = kernels.filter(({ name }) => name === 'gemm').length;
  assert.equal(sampled + launchTiming.skipped.unsampled, 1);
});

// The first writes the fixture that the second replays.
covered.add('replay.md sh 1');
runs('replay.md js 1', { skip }, async (t, source) => {
  const project = new Project(t, hipMachine('6.3.3').env)
    .link('old.hsaco', codeObject())
    .link('new.hsaco', codeObject());
  assert.match(await project.node(`${source} console.log(verdict);`), /^[a-z]+\n$/);
  await project.shell(EXAMPLES.get('replay.md sh 1'));
  const [output] = fs.readdirSync(project.path('out'));
  const words = new Uint32Array(
    Uint8Array.from(fs.readFileSync(project.path(`out/${output}`))).buffer,
  );
  assert.deepEqual(words, new Uint32Array(256).fill(1));
});

runs('counters.md sh 1', { skip: counting.skip }, async (t, script) => {
  const program = `#!/bin/sh\nexec '${counting.scene('alternating').join("' '")}'\n`;
  const project = new Project(t, counting.countingGpu().env).write('bin/python', program);
  assert.match(await project.shell(script), /too small to fill the device.*l2_hit_rate/s);
  assert.equal(
    (await summaryOf(project.path('sampled.halprof'))).collection.timingDisturbed,
    false,
  );
  assert.equal(JSON.parse(fs.readFileSync(project.path('traces/index.json'))).traces.length, 12);
});

runs('embedding.md sh 1', {}, async (t, script) => {
  const program = `import { openCapture } from 'halprof';
    const capture = await openCapture('run.halprof');
    console.log((await capture.summary()).dispatches.recorded);
    await capture.close();`;
  const project = withCaptures(new Project(t), ['run'])
    .link('bin/esbuild', `${root}/node_modules/.bin/esbuild`)
    .write('server.js', program);
  await project.shell(script);
  assert.equal(await project.run(process.execPath, 'out/server.mjs'), '30\n');
});

const pytorch = requirement(pytorchPrefix);

/** A project whose `python` and `torchrun` have PyTorch, pandas and the Python package. */
function pythonProject(t, env = process.env) {
  const project = new Project(t, withPackage(env));
  for (const name of ['python', 'torchrun'])
    project.link(`bin/${name}`, `${pytorch.value}/bin/${name}`);
  return project;
}

// One program is made of the first two, and the third reads its capture.
for (const key of ['python 2', 'python 3', 'sh 1']) covered.add(`python.md ${key}`);
runs('python.md python 1', { skip: pytorch.skip }, async (t, source) => {
  const program = `import torch
model, batches = torch.nn.Sequential(torch.nn.Linear(2, 2)), torch.ones(3, 2)
${EXAMPLES.get('python.md python 2')}\n${source}`;
  const project = pythonProject(t).write('serve.py', program);
  assert.match(await project.shell(EXAMPLES.get('python.md sh 1')), /step/);
  const ranges = await csvRowsOf(project.path('run.halprof'), { table: 'ranges' });
  assert.deepEqual([...new Set(ranges.map(({ range_path }) => range_path))].sort(), [
    'done',
    'step',
    'step/forward',
    'step/forward/Sequential',
    'step/forward/Sequential/0',
    'step/sample',
  ]);
  fs.copyFileSync(gemmCapture(), project.path('run.halprof'));
  const output = await project.run('python', '-c', EXAMPLES.get('python.md python 3'));
  assert.match(output, /^True sgemm\n.*sgemm +210\n/s);
});

const TRAIN = `import os, sys
sys.path.append("${root}/test/python")
import halprof, probe, torch, torch.distributed as ranks
ranks.init_process_group("gloo")
probe.use_hip(*os.environ["HIP"].split(":"))
for _ in range(5):
    with halprof.step():
        probe.here("step")
        probe.synchronize()
        ranks.all_reduce(torch.ones(4))
ranks.destroy_process_group()`;

runs('recipes.md sh 1', { skip: pytorch.skip || skip }, async (t, script) => {
  const project = pythonProject(t, {
    ...virtualGpu().env,
    HIP: `${rocm('6.3.3').libDir}/libamdhip64.so:${codeObject()}`,
    // The ranks meet on the loopback interface, at a port that is free.
    ...{ PET_RDZV_BACKEND: 'c10d', PET_RDZV_ENDPOINT: '127.0.0.1:0', PET_LOCAL_ADDR: '127.0.0.1' },
    GLOO_SOCKET_IFNAME: 'lo',
  }).write('train.py', TRAIN);
  await project.shell(script.replace('--nproc-per-node 8', '--nproc-per-node 2'));
  const file = project.path(`run-${os.hostname()}.halprof`);
  const rows = (await csvRowsOf(file)).map(({ rank, range }) => `${rank} ${range}`);
  assert.deepEqual(rows.sort(), [...Array(5).fill('0 step'), ...Array(5).fill('1 step')]);
  assert.equal((await summaryOf(file)).complete, true);
});

// These need Slurm, vLLM or Docker. Their recorders are started as written, on another program.
for (const key of ['sh 2', 'sh 3', 'dockerfile 1']) {
  runs(`recipes.md ${key}`, {}, async (t, text) => {
    const [flags] = /(?<=halprof record ).*?(?= -- )/.exec(text.replace(/[\s\\",]+/g, ' '));
    const project = new Project(t, { ...process.env, SLURM_PROCID: '5' });
    const local = flags.replace('/captures/', '').replace('9400', '0');
    await project.shell(`halprof record ${local} -- true`);
    const files = fs.readdirSync(project.folder).filter((name) => name.endsWith('.halprof'));
    assert.match(
      files.join(),
      { 'sh 2': /^run-5\./, 'sh 3': /^vllm\./, 'dockerfile 1': /^serve/ }[key],
    );
  });
}

runs('onnxruntime.md js 1', {}, async (t, source) => {
  const project = new Project(t)
    .link('node_modules/onnxruntime-node', `${root}/node_modules/onnxruntime-node`)
    .write('model.onnx', chainModel());
  await project.node(`const feeds = { x: new ort.Tensor('float32', [0.5], []) };\n${source}`);
  assert.deepEqual(countsOf(await summaryOf(project.path('run.halprof'))).sort(), [
    ['Cos', 1],
    ['Sin', 1],
  ]);
});

runs('virtual-gpu.md js 1', { skip }, async (t, source) => {
  const project = new Project(t).link('support', `${root}/test/support`);
  assert.match(await project.node(source, 'mine/example.mjs'), /gpu: 1/);
});

test('no example is left out', () => {
  assert.deepEqual([...covered].sort(), [...EXAMPLES.keys()].sort());
});
