// Every idle nanosecond has one cause.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gpuSession } from '../support/gpu-session.js';
import { seededRandom } from '../support/random.js';
import { summaryOf } from '../support/reading.js';
import { LATENCY_NS, LAUNCH_NS, ScriptedProgram, WAKE_NS } from '../support/scripted-program.js';

const US = 1000;

/** What fills the gap between two kernels, as `cause call site range` and nanoseconds. */
async function gapWith(between, options) {
  const program = new ScriptedProgram(options);
  program.launch('first', 100 * US);
  between(program);
  program.launch('second', 100 * US);
  const { idle } = await summaryOf(program.end());
  const label = ({ cause, call, site, range }) => [cause, call, site, range].filter(Boolean);
  return Object.fromEntries(idle.map((row) => [label(row).join(' '), row.totalNs]));
}

const untilDone = (program) => program.work(program.doneNs - program.ns);
const LAUNCH = { 'in-call hipLaunchKernel': LAUNCH_NS, queued: LATENCY_NS };

test('a host that is elsewhere, and the range that it is in', async () => {
  const causes = await gapWith((program) => {
    untilDone(program);
    program.work(50 * US);
    program.range('tokenize 17', () => program.work(70 * US));
  });
  assert.deepEqual(causes, { host: 50 * US, 'host tokenize N': 70 * US, ...LAUNCH });
});

test('a wait, the work after it, and a call, each with its site', async () => {
  const causes = await gapWith((program) => {
    program.wait({ site: '_Z6samplev' });
    program.work(300 * US);
    program.call('hipMalloc', 'allocate', 80 * US, { site: '_Z4growv' });
    program.work(5 * US);
  });
  assert.deepEqual(causes, {
    'in-call hipDeviceSynchronize sample()': WAKE_NS,
    'after-wait hipDeviceSynchronize sample()': 305 * US,
    'in-call hipMalloc grow()': 80 * US,
    ...LAUNCH,
  });
});

test('a launch ends the time after a wait', async () => {
  const causes = await gapWith((program) => {
    program.wait();
    program.launch('middle', US);
    untilDone(program);
    program.work(90 * US);
  });
  assert.equal(causes.host, 90 * US);
  assert.equal(causes['after-wait hipDeviceSynchronize'], undefined);
});

test('a copy that the next kernel is queued behind', async () => {
  assert.deepEqual(await gapWith((program) => program.copy(400 * US)), { copy: 400 * US });
});

test('a first launch that loads code', async () => {
  const causes = await gapWith((program) => {
    untilDone(program);
    program.launch('new', 100 * US, { loadNs: 9000 * US });
  });
  assert.deepEqual(causes, {
    'code-load hipLaunchKernel': 9000 * US + LAUNCH_NS,
    queued: LATENCY_NS,
  });
});

test("another thread's calls explain nothing", async () => {
  const causes = await gapWith((program) => {
    untilDone(program);
    program.asThread(101, () => program.call('hipMalloc', 'allocate', 80 * US));
  });
  assert.deepEqual(causes, { host: 80 * US, ...LAUNCH });
});

test('without calls, the time before a submission is unknown, and a note says why', async () => {
  const causes = await gapWith((program) => program.wait(), { calls: false });
  assert.deepEqual(causes, { unknown: WAKE_NS + LAUNCH_NS, queued: LATENCY_NS });
  for (const calls of [true, false]) {
    const program = new ScriptedProgram({ calls });
    program.launch('only', US);
    const { notes, complete } = await summaryOf(program.end());
    assert.deepEqual([complete, notes.map(({ code }) => code)], [true, calls ? [] : ['NO_CALLS']]);
  }
});

test('without submission times, all is unknown', async () => {
  const rows = [0, 1, 2].map((i) => ['k', 1000 + 100 * i, 1060 + 100 * i]);
  const { idle } = await summaryOf(gpuSession().dispatch(rows).end());
  assert.deepEqual(
    idle.map(({ cause, count, totalNs }) => [cause, count, totalNs]),
    [['unknown', 2, 80]],
  );
});

test("the rows add up to a device's span less its busy time, whatever a program does", async () => {
  const seen = new Set();
  for (let seed = 1; seed <= 30; seed++) {
    const random = seededRandom(seed);
    const below = (limit) => Math.floor(random() * limit);
    const time = () => 1 + below(10 ** (2 + below(5)));
    const program = new ScriptedProgram();
    const act = (depth) =>
      [
        () => program.launch(`k${below(3)}`, time(), { stream: below(3) }),
        () => program.launch('cold', time(), { loadNs: time() }),
        () => program.copy(time(), { stream: below(3) }),
        () => program.wait({ site: `f${below(2)}`, wakeNs: time() }),
        () => program.call('hipFree', 'free', time()),
        () => program.work(time()),
        () => program.asThread(101 + depth, () => act(depth + 1)),
        () => program.range(`r${below(3)}`, () => depth > 2 || [act(depth + 1), act(depth + 1)]),
        () => below(10) || program.flush(),
      ][below(9)]();
    for (let turn = 0; turn < 300; turn++) act(0);
    const { idle, devices } = await summaryOf(program.end());
    const totalNs = idle.reduce((ns, row) => ns + row.totalNs, 0);
    assert.equal(totalNs, devices[0].spanNs - devices[0].busyNs, `seed ${seed}`);
    for (const { cause } of idle) seen.add(cause);
  }
  // So no time was put down to `unknown` to make the sum come out.
  const causes = ['after-wait', 'code-load', 'copy', 'host', 'in-call', 'queued'];
  assert.deepEqual([...seen].sort(), causes);
});

test('causes and steps stay exact in a capture of many windows', async () => {
  const [steps, perStep] = [5000, 60];
  const program = new ScriptedProgram();
  for (let step = 0; step < steps; step++) {
    program.range('decode', () => {
      for (let i = 0; i < perStep; i++) program.launch('k', 5 * US);
      if (step % 97 === 0) program.flush();
      program.wait();
    });
    program.work(20 * US);
  }
  const summary = await summaryOf(program.end());
  const rows = summary.idle.map(({ cause, count, totalNs }) => [cause, count, totalNs / count]);
  assert.deepEqual(rows, [
    ['after-wait', steps - 1, 20 * US],
    ['in-call', steps - 1, WAKE_NS],
    ['in-call', steps - 1, LAUNCH_NS],
    ['queued', steps - 1, LATENCY_NS],
  ]);
  const wallNs = LAUNCH_NS + LATENCY_NS + perStep * 5 * US + WAKE_NS;
  const { count, totalNs, maxNs } = summary.steps;
  assert.deepEqual([count, totalNs, maxNs], [steps, steps * wallNs, wallNs]);
});

test('communication and copies are exposed only where nothing hides them', async () => {
  const program = new ScriptedProgram();
  program.launch('gemm', 100 * US);
  program.launch('ncclDevKernel_Generic', 156 * US, { stream: 2 });
  program.copy(182 * US, { stream: 3 });
  program.wait();
  program.launch('__amd_rocclr_copyBuffer', 7 * US);
  const [{ computeNs, communicationNs, exposedCommunicationNs, copyNs, exposedCopyNs }] = (
    await summaryOf(program.end())
  ).overlap;
  assert.deepEqual(
    [computeNs, communicationNs, exposedCommunicationNs, copyNs, exposedCopyNs],
    [100, 156, 60, 189, 37].map((us) => us * US),
  );
});
