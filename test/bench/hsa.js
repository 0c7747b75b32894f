// What recording costs an HSA program's host side, on ROCm 6.3.3 and the virtual GPU.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileSink, openDevice } from 'halprof';
import { DEFAULT_FAMILIES } from '../../dist/record/program/supervise.js';
import { start } from '../support/recording.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { cpuNs, endWhole, figure, interleaved, nullSink, report } from './report.js';

const runtime = rocm('6.3.3');
const program = runtime.program(`${import.meta.dirname}/hsa_submit.cc`);
const peer = runtime.program(`${import.meta.dirname}/hsa_peer_tool.cc`, {
  flags: ['-shared', '-fPIC'],
});

// The session samples the virtual GPU's clock as well, so this script runs again on it.
if (!process.env.VGPU_ROOT) {
  const { env } = virtualGpu({ log: false });
  process.exit(
    (await start(process.execPath, [import.meta.filename], { env, stdio: 'inherit' }).ended).status,
  );
}

const device = await openDevice({ driver: 'amdgpu' });
const launch = (mode, env) =>
  start(program, [codeObject(), `mode=${mode}`], { env: { ...process.env, ...env } });

async function measure(mode, env) {
  const { status, stdout, stderr } = await launch(mode, env).ended;
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout).ns;
}

async function recording(mode, families) {
  const session = await device.beginProfiling({ families, sink: nullSink });
  const ns = await measure(mode, device.childEnv());
  assert.ok((await endWhole(session)).dispatches.recorded > 4000);
  return ns;
}

/** The share of a core that the whole recorder and our threads in the program take. */
async function idleShare() {
  const session = await device.beginProfiling({
    families: DEFAULT_FAMILIES,
    sink: fileSink(scratchPath()),
  });
  const { child, printed, ended } = launch('idle', device.childEnv());
  await printed(/ns/);
  const total = () => cpuNs(process.pid, /./) + cpuNs(child.pid, /^halprof/);
  // The median leaves out V8's collection of what the earlier cases left behind.
  const { share } = await interleaved(7, {
    async share() {
      const before = total();
      await sleep(2000);
      return (total() - before) / 2e9;
    },
  });
  child.stdin.end();
  await ended;
  await endWhole(session);
  return share;
}

console.log('On a virtual GPU: these are host-side costs only.');
const ns = await interleaved(7, {
  plain: () => measure('submit'),
  forward: () => measure('submit', { HSA_TOOLS_LIB: peer }),
  handler: () => measure('submit', { HSA_TOOLS_LIB: peer, PEER_HANDLER: '1' }),
  loaded: () => measure('submit', device.childEnv()),
  dispatches: () => recording('submit', ['dispatch-events']),
  everything: () => recording('submit', DEFAULT_FAMILIES),
});
const versus = (a, b) => `${figure(a)} ns against ${figure(b)}`;
report(
  'Submit while recording dispatches, over an intercept queue that forwards',
  ns.dispatches / ns.forward,
  '×',
  { atMost: 1 },
  `${versus(ns.dispatches, ns.forward)}; ${figure(ns.plain)} with no tool`,
);
report(
  "The same with all of `record`'s families",
  ns.everything / ns.forward,
  '×',
  { atMost: 1 },
  versus(ns.everything, ns.forward),
);
report(
  'A signal and async handler for each dispatch, over recording',
  ns.handler / ns.dispatches,
  '×',
  { atLeast: 5 },
  `${figure(ns.handler)} ns`,
);
report(
  'Submit with no session, over that intercept queue',
  ns.loaded / ns.forward,
  '×',
  { atMost: 0.6 },
  versus(ns.loaded, ns.forward),
);
const wait = await interleaved(9, {
  plain: () => measure('wait'),
  recording: () => recording('wait', DEFAULT_FAMILIES),
});
report(
  'Launch and wait on a 30 µs kernel, over unprofiled',
  wait.recording / wait.plain,
  '×',
  { atMost: 1.03 },
  versus(wait.recording, wait.plain),
);
report('Idle session, all our threads', 100 * (await idleShare()), '% of a core', { atMost: 1 });
await device.close();
