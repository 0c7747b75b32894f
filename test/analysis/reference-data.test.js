// Checks against data that is not distributed with the project, where it is at hand.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { DeviceClock } from '../../dist/model/clock.js';
import { root } from '../../scripts/tools.js';
import { codesOf, csvRowsOf, summaryOf } from '../support/reading.js';

const data = path.join(root, '../shared');
const skip = !fs.existsSync(path.join(data, 'ireeprof')) && 'the reference data is not here';
const bundle = (name, file = 'capture.ireeprof') => path.join(data, 'ireeprof', name, file);
const lines = (file) => fs.readFileSync(file, 'utf8').trim().split('\n');
const rowsOf = (name, file) => lines(bundle(name, file)).map((line) => JSON.parse(line));
const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);

test('a drifting clock maps within 250 ns of the truth', { skip }, async () => {
  const rows = await csvRowsOf(bundle('gpu-clock-drift'));
  const truths = rowsOf('gpu-clock-drift', 'truth.jsonl');
  assert.equal(rows.length, truths.length);
  for (const truth of truths) {
    const row = rows.find((r) => +r.event_id === truth.event_id && +r.queue === truth.queue);
    assert.ok(Math.abs(row.start_ns - truth.start_host_ns) <= 250);
    assert.ok(Math.abs(row.end_ns - truth.end_host_ns) <= 250);
  }
});

test(
  "any twelfth of a real GPU's samples places 99% of the rest in their brackets",
  { skip },
  () => {
    const samples = lines(path.join(data, 'clock/h200-60s.csv'))
      .slice(1)
      .map((line) => line.split(',').map(BigInt))
      .map(([beginNs, tick, endNs]) => ({ beginNs, tick, endNs, aligned: true }));
    for (let phase = 0; phase < 12; phase++) {
      const clock = new DeviceClock(
        samples.filter((_, i) => i % 12 === phase),
        0,
        0n,
      );
      const rest = samples.filter((_, i) => i % 12 !== phase);
      const inside = rest.filter(({ beginNs, tick, endNs }) => {
        const ns = clock.toNs(Number(tick - clock.baseTick));
        return ns >= beginNs && ns <= endNs;
      });
      assert.ok(inside.length >= 0.99 * rest.length, `${inside.length} of ${rest.length}`);
    }
  },
);

test("kernel counts and totals equal IREE's", { skip }, async () => {
  const names = ['gpu-basic', 'gpu-counters-traces', 'gpu-invalid-ticks', 'local-task-full'];
  for (const name of [...names, 'local-sync-full', 'iree-fixture', 'drops-only']) {
    const groups = rowsOf(name, 'dispatch.jsonl').filter(({ type }) => type.endsWith('_group'));
    const { kernels } = await summaryOf(bundle(name));
    assert.equal(sum(kernels, 'count'), sum(groups, 'valid'), name);
    for (const { symbol, source, count, invalid, totalNs } of kernels) {
      const own = groups.filter(
        (g) => g.key === symbol && /^host/.test(g.type) === (source === 'host'),
      );
      assert.deepEqual([count, invalid], [sum(own, 'valid'), sum(own, 'invalid')]);
      if (own.some((group) => group.time_ns_available === false)) continue;
      assert.ok(Math.abs(totalNs / sum(own, 'total_ns') - 1) < 1e-4, `${name} ${symbol}`);
    }
  }
});

test("peak and live memory equal IREE's", { skip }, async () => {
  const prefixes = { slab: 'slab', reservation: 'pool_reserved', buffer: 'buffer' };
  for (const name of ['gpu-basic', 'local-task-full']) {
    const devices = rowsOf(name, 'memory.jsonl').filter(({ type }) => type === 'memory_device');
    const pools = (await summaryOf(bundle(name))).memory.filter(({ kind }) => prefixes[kind]);
    assert.ok(pools.length > 0);
    for (const { device, kind, peakBytes, liveBytes } of pools) {
      const theirs = devices.find((row) => row.physical_device_ordinal === device);
      const expected = ['high_water', 'current'].map((k) => theirs[`${prefixes[kind]}_${k}_bytes`]);
      assert.deepEqual([peakBytes, liveBytes], expected, `${name} ${kind}`);
    }
  }
});

test("counter totals equal the sums of IREE's samples", { skip }, async () => {
  const rows = rowsOf('gpu-counters-traces', 'export.jsonl');
  const values = rows.flatMap((row) => (row.record_type === 'counter_sample' ? row.values : []));
  const { counters } = await summaryOf(bundle('gpu-counters-traces'));
  assert.equal(
    sum(counters, 'total'),
    values.reduce((a, b) => a + b),
  );
});

test('exactly the bundles that lost something are incomplete', { skip }, async () => {
  const expected = {
    'damaged-cut': ['FILE_TRUNCATED', 'SESSION_NOT_ENDED'],
    'damaged-cut-unfinalized': ['FILE_TRUNCATED', 'SESSION_NOT_ENDED'],
    'damaged-flipped-tick': ['FILE_DAMAGED'],
    'drops-only': ['RECORDS_DROPPED', 'RECORDS_DROPPED'],
    'gpu-invalid-ticks': ['TIMES_INVALID'],
    'gpu-ring-overflow': ['RECORDS_DROPPED'],
    'gpu-two-sessions-failed-end': ['SESSION_FAILED'],
    'local-sync-never-ended': ['SESSION_NOT_ENDED'],
    'local-task-sink-failure': ['SESSION_FAILED'],
    'second-session-never-ended': ['SESSION_NOT_ENDED'],
  };
  for (const name of fs.readdirSync(path.join(data, 'ireeprof'))) {
    if (!fs.existsSync(bundle(name))) continue;
    const summary = await summaryOf(bundle(name));
    assert.deepEqual(codesOf(summary), expected[name] ?? [], name);
    assert.equal(summary.dispatches.submitted, null);
  }
});

test('an id that two sessions reuse names each its own kernel', { skip }, async () => {
  const { kernels } = await summaryOf(bundle('id-reuse-across-sessions'));
  assert.deepEqual(
    kernels.map((k) => `${k.name} ${k.count}`),
    ['kernel_b 3', 'kernel_a 3'],
  );
});
