// Times `summary` of a PyTorch trace against Python's `json.load` alone, and takes its peak memory
// on a larger one, for which Python would need many gigabytes:  node test/bench/import.js [MB] [LARGE_MB]
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { run } from '../../scripts/tools.js';
import { scratchPath } from '../support/scratch.js';
import { figure, interleaved, report } from './report.js';

const ROUNDS = 3;
const [megabytes = 200, largeMegabytes = 2000] = process.argv.slice(2).map(Number);
const [OPERATORS_A_STEP, KERNEL_NAMES, OPERATOR_NS] = [500, 60, 20_011];

const micros = (ns) => `${4.4e12 + Math.floor(ns / 1000)}.${`${ns % 1000}`.padStart(3, '0')}`;
const span = (cat, name, [pid, tid], ns, dur, args) => `  {
    "ph": "X", "cat": "${cat}", "name": "${name}", "pid": ${pid}, "tid": ${tid},
    "ts": ${micros(ns)}, "dur": ${dur},
    "args": {
      ${args}
    }
  },\n`;
const flow = (phase, id, [pid, tid], ns) => `  {
    "ph": "${phase}", "id": ${id}, "pid": ${pid}, "tid": ${tid}, "ts": ${micros(ns)},
    "cat": "ac2g", "name": "ac2g"
  },\n`;
const [HOST, GPU] = [
  [1234, 1234],
  [2, 0],
];
const kernelName = (id) =>
  `void at::native::vectorized_elementwise_kernel<4, at::native::Functor${id % KERNEL_NAMES}<c10::BFloat16>, std::array<char*, 3ul> >(int, std::array<char*, 3ul>)`;

/** Each kernel comes with two operators, a Python function, a launch and two flows, as Kineto lays them out. */
const SECTIONS = [
  (id, ns) => {
    const args = `"External id": ${id},"Record function id": 0, "Concrete Inputs": ["", "", "1"], "Input type": ["c10::BFloat16", "c10::BFloat16", "Scalar"], "Input Strides": [[4096, 1], [4096, 1], []], "Input Dims": [[${id % 97}, 4096], [${id % 97}, 4096], []], "Ev Idx": ${id}`;
    const step = (id - 1) / OPERATORS_A_STEP;
    const stepUs = (OPERATORS_A_STEP * OPERATOR_NS) / 1000 - 1;
    return (
      (Number.isInteger(step)
        ? span('user_annotation', `ProfilerStep#${step}`, HOST, ns, stepUs, '')
        : '') +
      span('cpu_op', 'aten::linear', HOST, ns + 100, 15.125, args) +
      span('cpu_op', 'aten::addmm', HOST, ns + 900, 12.501, args)
    );
  },
  (id, ns) =>
    span(
      'python_function',
      `model.py(${id % 40}): forward`,
      HOST,
      ns + 50,
      17.75,
      `"Python parent id": 1, "Python id": ${id}, "Ev Idx": ${id}`,
    ),
  (id, ns) =>
    span(
      'cuda_runtime',
      'hipLaunchKernel',
      HOST,
      ns + 2000,
      4.003,
      `"External id": ${id}, "kernel": "${kernelName(id)}", "cid": 107, "correlation": ${id}, "grid": [608, 1, 1], "block": [256, 1, 1], "shared memory": 0`,
    ) + flow('s', id, HOST, ns + 2000),
  (id, ns) =>
    span(
      'kernel',
      kernelName(id),
      GPU,
      ns + 9000,
      14.001,
      `"External id": ${id}, "device": 2, "stream": 0, "correlation": ${id}, "kind": "Dispatch Kernel"`,
    ) + flow('f', id, GPU, ns + 9000),
];

function writeTrace(size) {
  const path = scratchPath('large.pt.trace.json');
  const kernelBytes = SECTIONS.map((section) => section(99_999, 0)).join('').length;
  const kernels = OPERATORS_A_STEP * Math.ceil((size * 1e6) / kernelBytes / OPERATORS_A_STEP);
  fs.writeFileSync(path, '{\n  "schemaVersion": 1,\n  "traceEvents": [\n');
  for (const section of SECTIONS) {
    for (let id = 1; id <= kernels; id += OPERATORS_A_STEP) {
      const texts = Array.from({ length: OPERATORS_A_STEP }, (_, i) =>
        section(id + i, (id + i) * OPERATOR_NS),
      );
      fs.appendFileSync(path, texts.join(''));
    }
  }
  fs.appendFileSync(path, '  {}\n  ],\n  "baseTimeNanoseconds": 1767189312000000000\n}\n');
  return {
    path,
    kernels,
    what: `summary of a ${figure(fs.statSync(path).size / 1e6)} MB PyTorch trace`,
  };
}

// Both count the CPU time of the whole process.
const SUMMARY = `
  import { openCapture } from 'halprof';
  const { kernels } = await (await openCapture(process.argv[1])).summary();
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const totalNs = kernels.reduce((sum, kernel) => sum + kernel.totalNs, 0);
  console.log((userCPUTime + systemCPUTime) / 1e6, maxRSS * 1024e-6, totalNs);`;
const JSON_LOAD = `
import json, os, resource, sys, time
trace = json.load(open(sys.argv[1]))
print(time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024e-6, flush=True)
os._exit(0)`;

const figuresOf = (command, args) => run(command, args).trim().split(' ').map(Number);

function summarize({ path, kernels }) {
  const [seconds, peakMB, totalNs] = figuresOf(process.execPath, [
    '--input-type=module',
    '-e',
    SUMMARY,
    path,
  ]);
  assert.equal(totalNs, kernels * 14_001);
  return [seconds, peakMB];
}

const trace = writeTrace(megabytes);
const { own, python } = await interleaved(
  ROUNDS,
  {
    own: () => summarize(trace),
    python: () => figuresOf('python3', ['-c', JSON_LOAD, trace.path]),
  },
  (rounds) => rounds.toSorted(([a], [b]) => a - b)[ROUNDS >> 1],
);
const [ours, theirs] = [own, python].map(([s, mb]) => `${figure(s)} s and ${figure(mb)} MB`);
report(
  trace.what,
  python[0] / own[0],
  '× as fast as json.load',
  { atLeast: 1 },
  `${ours} against ${theirs}`,
);
if (largeMegabytes > 0) {
  const large = writeTrace(largeMegabytes);
  const [seconds, peakMB] = summarize(large);
  report(large.what, peakMB, ' MB at its peak', { atMost: 500 }, `${figure(seconds)} s`);
}
