import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DeviceClock } from '../../dist/model/clock.js';
import { ClockSamples } from '../../dist/model/clock-samples.js';
import { CaptureBuilder } from '../support/capture-builder.js';
import { gpuSession } from '../support/gpu-session.js';
import { seededRandom } from '../support/random.js';
import { codesOf, csvRowsOf, summaryOf } from '../support/reading.js';

const ORIGIN = 2n ** 55n;
/** A 100 MHz counter, `ppm` fast, above 2^63. */
const counter = (ppm) => (ns) => 2n ** 63n + BigInt(Math.round((ns / 10) * (1 + ppm / 1e6)));

/** Reads `tickAt` somewhere inside a bracket of `widthNs`. */
function sampleAt(tickAt, ns, widthNs, place) {
  const beginNs = ORIGIN + BigInt(Math.round(ns - widthNs * place));
  return { tick: tickAt(ns), beginNs, endNs: beginNs + BigInt(widthNs), aligned: true };
}

function errorAt(clock, tickAt, ns) {
  const mapped = clock.toNs(Number(tickAt(ns) - clock.baseTick));
  const error = Math.abs(mapped - ns);
  assert.ok(
    error <= clock.uncertaintyNs(mapped, mapped),
    `${error} ns off at ${ns}, beyond its uncertainty`,
  );
  return error;
}

test('a program of 50 ms maps within 5 µs at ±200 ppm, and its durations use the true rate', () => {
  const random = seededRandom(1);
  for (let trial = 0; trial < 200; trial++) {
    const ppm = trial % 2 ? 200 : -200;
    const tickAt = counter(ppm);
    // A flush and the end take samples moments apart.
    const samples = [0, 50e6, 50.02e6].map((ns) => sampleAt(tickAt, ns, 2000, random()));
    const clock = new DeviceClock(samples, 100e6, ORIGIN);
    for (let ns = 0; ns < 51e6; ns += 1e6) assert.ok(errorAt(clock, tickAt, ns) < 5000);
    assert.ok(Math.abs((clock.nsPerTick / 10) * (1 + ppm / 1e6) - 1) < 50e-6);
  }
});

test('an hour of wandering drift stays within the uncertainty, despite preempted samples', () => {
  const random = seededRandom(2);
  const tickAt = (ns) => counter(50)(ns + 50e3 * Math.sin(ns / 20e9));
  const samples = Array.from({ length: 14_401 }, (_, i) =>
    sampleAt(tickAt, i * 250e6, i % 50 === 7 ? 400_000 : 2000, random()),
  );
  const clock = new DeviceClock(samples, 0, ORIGIN);
  for (let i = 0; i < 20_000; i++) assert.ok(errorAt(clock, tickAt, 3600e9 * random()) < 1100);
  assert.ok(clock.uncertaintyNs(0, 3600e9) < 2000);
});

test('a day of samples is thinned evenly, to the narrowest', () => {
  const random = seededRandom(4);
  const [tickAt, samples] = [counter(50), new ClockSamples()];
  for (let ns = 0; ns <= 86_400e9; ns += 1e9) {
    samples.add(sampleAt(tickAt, ns, ns % 4e9 ? 9000 : 1000, random()));
  }
  assert.ok(samples.list().length < 8200);
  const clock = new DeviceClock(samples.list(), 0, ORIGIN);
  for (let i = 0; i < 1000; i++) assert.ok(errorAt(clock, tickAt, 86_400e9 * random()) < 520);
  assert.ok(clock.uncertaintyNs(0, 86_400e9) < 10_000);
});

test('beyond the samples, the uncertainty widens to cover the error', () => {
  const tickAt = counter(200);
  const one = new DeviceClock([sampleAt(tickAt, 0, 2000, 0.5)], 100e6, ORIGIN);
  assert.ok(errorAt(one, tickAt, 1e9) > 190_000);
  const two = new DeviceClock(
    [0, 1e9].map((ns, i) => sampleAt(tickAt, ns, 2000, i)),
    100e6,
    ORIGIN,
  );
  assert.ok(errorAt(two, tickAt, 2e9) < 5000);
  assert.ok(two.uncertaintyNs(2e9, 2e9) > 5 * two.uncertaintyNs(0.5e9, 0.5e9));
});

test('samples moments apart do not overrule the nominal frequency, unless it is wrong', () => {
  const samples = [0, 100_000].map((ns, i) => sampleAt(counter(0), ns, 2000, i));
  assert.equal(new DeviceClock(samples, 100e6, ORIGIN).nsPerTick, 10);
  assert.ok(Math.abs(new DeviceClock(samples, 25e6, ORIGIN).nsPerTick - 10) < 0.3);
});

test('a suspend, in which only the device counts, does not shrink durations', () => {
  const tickAt = (ns) => counter(0)(ns < 2.5e9 ? ns : ns + 60e9);
  const samples = [0, 1, 2, 3, 4, 5].map((s) => sampleAt(tickAt, s * 1e9, 2000, 0.5));
  assert.equal(new DeviceClock(samples, 0, ORIGIN).nsPerTick, 10);
});

function withoutSamples(tickFrequencyHz) {
  const capture = new CaptureBuilder();
  const ticks = { startTick: 2n ** 64n - 501n, endTick: 2n ** 64n - 1n };
  capture
    .session()
    .add('devices', [{ device: 0, tickFrequencyHz }])
    .add('executable-functions', [{ executableId: 1n, functionOrdinal: 0, name: 'k' }])
    .add('dispatch-events', [{ device: 0, executableId: 1n, functionOrdinal: 0, ...ticks }])
    .end();
  return capture;
}

test('a frequency alone gives durations and no host times', async () => {
  const capture = withoutSamples(100_000_000n);
  const summary = await summaryOf(capture);
  assert.deepEqual([summary.complete, summary.clockUncertaintyNs], [true, null]);
  assert.deepEqual([summary.kernels[0].totalNs, summary.devices[0].busyNs], [5000, 5000]);
  const [row] = await csvRowsOf(capture);
  assert.deepEqual(
    [row.start_ns, row.end_ns, row.uncertainty_ns, row.duration_ns, row.end_tick],
    ['', '', '', '5000', '18446744073709551615'],
  );
});

test('with no clock at all, kernels are counted and the capture says why they have no time', async () => {
  const summary = await summaryOf(withoutSamples(0n));
  assert.deepEqual(codesOf(summary), ['NO_DEVICE_CLOCK']);
  const [{ name, count, untimed, p50Ns }] = summary.kernels;
  assert.deepEqual([name, count, untimed, p50Ns], ['k', 1, 1, null]);
});

test('a dispatch gets the same times whatever came before it on its queue', async () => {
  const random = seededRandom(3);
  const below = (limit) => Math.floor(random() * limit);
  const samples = Array.from({ length: 6 }, (_, i) => ({
    device: 0,
    deviceTick: BigInt(1000 + i * 1e6),
    hostTimeBeginNs: BigInt(1e9 + i * 1e7 + below(500)),
    hostTimeEndNs: BigInt(1e9 + i * 1e7 + 1000),
  }));
  const dispatches = Array.from({ length: 3000 }, (_, i) => {
    const start = below(20) ? 2000 * i : 0;
    const length = [-5, 0, 3e6, 2 ** 40][below(40)] ?? below(2000);
    const submitTimeNs = [0n, BigInt(1e9 + 10 * start + 5000), 2n ** 40n][below(30)] ?? 1n;
    const ticks = { startTick: BigInt(start), endTick: BigInt(Math.max(0, start + length)) };
    return { device: 0, submitTimeNs, flaw: below(50) ? 'none' : 'stale', ...ticks };
  });
  const [together, apart] = await Promise.all(
    [() => 0, (i) => i].map(async (queueOf) => {
      const capture = new CaptureBuilder();
      const records = dispatches.map((dispatch, i) => ({ ...dispatch, queue: queueOf(i) }));
      const session = capture.session().add('clock-correlations', samples);
      while (records.length > 0) session.add('dispatch-events', records.splice(0, 100));
      session.end();
      const rows = (await csvRowsOf(capture)).map((row) => ({ ...row, queue: '' }));
      return { rows, invalid: (await summaryOf(capture)).invalidDispatches };
    }),
  );
  assert.deepEqual(together, apart);
  assert.deepEqual(Object.keys(together.invalid), ['zero', 'reversed', 'stale', 'future']);
  const invalid = Object.values(together.invalid).reduce((a, b) => a + b);
  assert.equal(together.rows.length, dispatches.length - invalid);
});

test('a dispatch that outlasts its session is invalid among those that lie after it', async () => {
  const after = (i) => ['k', 2 ** 50 + 100 * i, 2 ** 50 + 100 * i + 30];
  const gpu = gpuSession().dispatch([after(0), after(1), ['k', 2 ** 40, 2 ** 50], after(2)]);
  const { invalidDispatches, kernels } = await summaryOf(gpu.end());
  assert.deepEqual([invalidDispatches, kernels[0].totalNs], [{ future: 1 }, 90]);
});

test('ticks that lie wholly outside their session keep their durations', async () => {
  const gpu = gpuSession().dispatch([
    ['k', 2 ** 50, 2 ** 50 + 30],
    ['k', -(2 ** 50), -(2 ** 50) + 40],
  ]);
  const { kernels, invalidDispatches } = await summaryOf(gpu.end());
  assert.deepEqual([kernels[0].totalNs, invalidDispatches], [70, {}]);
});

test('a counter that sleeps, restarts and jumps still places every dispatch', async () => {
  for (let seed = 1; seed <= 20; seed++) {
    const random = seededRandom(seed);
    const capture = new CaptureBuilder();
    const session = capture.session({ hostTimeNs: ORIGIN });
    session.add('devices', [{ device: 0, tickFrequencyHz: seed % 2 ? 100_000_000n : 0n }]);
    const sample = (ns, deviceTick) => {
      const [hostTimeBeginNs, hostTimeEndNs] = [ORIGIN + BigInt(ns), ORIGIN + BigInt(ns + 2)];
      session.add('clock-correlations', [
        { device: 0, deviceTick, hostTimeBeginNs, hostTimeEndNs },
      ]);
    };
    const truth = [];
    for (let nap = 0, ns = 0, tick = 1000n; nap < 5; nap++) {
      const asleep = [0n, 2n ** 64n - 1n, tick, 2n ** 62n][Math.floor(4 * random())];
      for (let i = Math.floor(4 * random()); i >= 0; i--) sample((ns += 250e6), asleep);
      // It goes on from where it stood, from the start, or from far ahead.
      tick = [tick, 1000n, tick + 10n ** 13n][Math.floor(3 * random())];
      for (let i = 0; i < 4; i++, tick += 25_000_000n) {
        sample((ns += 250e6), tick);
        const afterNs = 10 * Math.floor(5e6 * random());
        const startTick = tick + BigInt(afterNs / 10);
        const submitTimeNs = ORIGIN + BigInt(ns + afterNs - 5000);
        session.add('dispatch-events', [
          { device: 0, queue: 0, submitTimeNs, startTick, endTick: startTick + 700n },
        ]);
        truth.push([String(ORIGIN + BigInt(ns + afterNs + 1)), '7000']);
      }
    }
    session.end({ hostTimeNs: ORIGIN + 10n ** 11n });
    const rows = await csvRowsOf(capture);
    assert.deepEqual(
      rows.map((row) => [row.start_ns, row.duration_ns]),
      truth,
      `seed ${seed}`,
    );
  }
});

test('two samples that are close together do not bear out a wrong stated frequency', async () => {
  const capture = new CaptureBuilder();
  const session = capture.session().add('devices', [{ device: 0, tickFrequencyHz: 100_000_000n }]);
  for (const ns of [1000n, 1_201_000n, 250_001_000n, 500_001_000n]) {
    const sample = { deviceTick: ns / 40n, hostTimeBeginNs: ns, hostTimeEndNs: ns + 2n };
    session.add('clock-correlations', [{ device: 0, ...sample }]);
  }
  session.add('dispatch-events', [{ device: 0, startTick: 900_000n, endTick: 900_100n }]).end();
  assert.equal((await summaryOf(capture)).kernels[0].totalNs, 4000);
});
