// The cost of an event through halprof.h, in another process than the session's.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { openDevice } from 'halprof';
import { root, run } from '../../scripts/tools.js';
import { start } from '../support/recording.js';
import { CXX } from '../support/rocm-build.js';
import { scratchPath } from '../support/scratch.js';
import { until } from '../support/sinks.js';
import { endWhole, figure, median, nullSink, report } from './report.js';

const hasLttng =
  ['lttng-sessiond', 'lttng'].every((tool) => !spawnSync(tool, ['--version']).error) &&
  spawnSync(CXX, ['-E', '-x', 'c++', '-'], { input: '#include <lttng/tracepoint.h>' }).status === 0;

/** Starts a session daemon of our own that records the tracepoint to disk. Returns how to stop it. */
async function startLttng() {
  process.env.LTTNG_HOME = scratchPath('lttng');
  fs.mkdirSync(process.env.LTTNG_HOME);
  const daemon = spawn('lttng-sessiond', ['--no-kernel', '--quiet'], { stdio: 'ignore' });
  const lttng = (...args) => run('lttng', ['--no-sessiond', ...args]);
  await until(() => spawnSync('lttng', ['--no-sessiond', 'list']).status === 0);
  const name = `halprof-bench-${process.pid}`;
  lttng('create', name, `--output=${process.env.LTTNG_HOME}/trace`);
  lttng('enable-channel', '--userspace', '--subbuf-size=4M', '--num-subbuf=8', 'events');
  lttng('enable-event', '--userspace', '--channel=events', 'bench:event');
  lttng('start');
  return () => {
    assert.doesNotMatch(lttng('destroy', name), /discarded/);
    daemon.kill();
  };
}

const [program, library] = [scratchPath('events_c'), `${root}/build/Release`];
run(CXX, [
  ...['-std=c++17', '-O2', '-pthread', `-I${root}/hal/include`, `-I${import.meta.dirname}`],
  ...[
    `${import.meta.dirname}/events_c.cc`,
    '-o',
    program,
    `-L${library}`,
    `-Wl,-rpath,${library}`,
    '-lhalprof',
  ],
  ...(hasLttng ? ['-DWITH_LTTNG', '-llttng-ust', '-ldl'] : []),
]);

const stopLttng = hasLttng ? await startLttng() : undefined;
const device = await openDevice({ driver: 'host' });
const session = await device.beginProfiling({
  families: ['queue-events'],
  sink: nullSink,
  flushIntervalMs: 0,
});
const { status, stdout, stderr } = await start(program, [], {
  env: { ...process.env, ...device.childEnv() },
}).ended;
stopLttng?.();
assert.equal(status, 0, stderr);
await endWhole(session);
await device.close();

const rounds = stdout
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const ns = Object.fromEntries(
  Object.keys(rounds[0]).map((name) => [name, median(rounds.map((r) => r[name]))]),
);
report(
  'C event, over a bare ring store',
  ns.event / ns.floor,
  '×',
  { atMost: 1.25 },
  `${figure(ns.event)} ns against ${figure(ns.floor)}`,
);
if (hasLttng)
  report(
    'LTTng-UST, over a C event',
    ns.lttng / ns.event,
    '×',
    { atLeast: 3 },
    `${figure(ns.lttng)} ns`,
  );
else
  console.log('LTTng-UST is not installed (lttng-tools, liblttng-ust-dev), so it was not compared');
report(
  'Two threads, throughput over one mutex ring',
  ns.twoOnMutex / ns.twoThreads,
  '×',
  { atLeast: 5 },
  `${figure(ns.twoThreads)} ns an event against ${figure(ns.twoOnMutex)}`,
);
