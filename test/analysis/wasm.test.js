// The general loops in WebAssembly, each against the plain way of doing its job.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Arena } from '../../dist/base/arena.js';
import { Histogram } from '../../dist/base/histogram.js';
import { KeyCache, keyOf } from '../../dist/base/key-cache.js';
import { histogramOf } from '../../dist/base/tallies.js';
import { KeyTable, sortByKey, Tallies } from '../../dist/base/wasm.generated.js';
import { Columns } from '../../dist/format/columns.js';
import { hostTimes } from '../../dist/model/spans.js';
import { seededRandom } from '../support/random.js';

const arena = new Arena();

function arrayOf(Type, length, valueAt) {
  const array = arena.array(Type, length);
  for (let i = 0; i < length; i++) array[i] = valueAt(i);
  return array;
}

test('sortByKey is a stable sort, for runs of any length', () => {
  for (let seed = 1; seed <= 300; seed++) {
    const random = seededRandom(seed);
    const [length, jump] = [Math.floor(random() ** 3 * 3000), random() ** 4];
    const spread = [50, 5000, 1e15][seed % 3];
    let key = 0;
    const next = () => (key = random() < jump ? Math.floor(random() ** 9 * spread) - 9 : key + 1);
    const keys = arrayOf(Float64Array, length, next);
    const order = arrayOf(Int32Array, length, (i) => i);
    sortByKey(arena, keys, order, length);
    const expected = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
    assert.deepEqual([...order], expected, `seed ${seed}`);
  }
});

test('histograms that are filled together equal those that are filled alone', () => {
  for (let seed = 1; seed <= 60; seed++) {
    const random = seededRandom(seed);
    const edges = [0, 0.49, 0.5, 63.49, 63.5, 64, 127.5, 2 ** 30 - 0.25, 2 ** 30, 2 ** 53 - 1, NaN];
    const next = (i) => (i % 9 ? 2 ** (random() * seed) : edges[Math.floor(random() * 11)]);
    const values = arrayOf(Float64Array, 500, next);
    const ids = arrayOf(Int32Array, 500, () => Math.floor(random() * 6) - 1);
    const [tallies, merged] = [Tallies.make(arena), Tallies.make(arena)];
    tallies.addAll(ids, values, 500);
    const all = new Histogram();
    for (let id = 0; id < 6; id++) {
      const alone = new Histogram();
      values.forEach((value, i) => ids[i] === id && !Number.isNaN(value) && alone.add(value));
      assert.deepEqual(
        [...histogramOf(tallies, id).buckets()],
        [...alone.buckets()],
        `seed ${seed}`,
      );
      assert.deepEqual(histogramOf(tallies, id).statistics(), alone.statistics(), `seed ${seed}`);
      all.merge(alone);
      merged.merge(0, tallies, id);
    }
    assert.deepEqual([...histogramOf(merged, 0).buckets()], [...all.buckets()], `seed ${seed}`);
    const spreads = [histogramOf(merged, 0), all].map((one) => one.statistics().stddevNs);
    assert.ok(Math.abs(spreads[0] / spreads[1] - 1) < 1e-9, `seed ${seed}`);
  }
});

test('equal keys, and only those, get equal numbers, whichever of their bits vary', () => {
  for (let seed = 1; seed <= 100; seed++) {
    const random = seededRandom(seed);
    const below = (limit) => Math.floor(random() * limit);
    const [table, cache, ids] = [KeyTable.make(arena), new KeyCache(arena), new Map()];
    const asked = [];
    for (const count of [1 + below(5), 1 + below(900), 1 + below(900)]) {
      const columns = Array.from({ length: 8 }, () => {
        const [base, kinds, shift] = [below(2) * -7, 1 + below(5), below(3) ? 0 : below(31)];
        return arrayOf(Int32Array, count, () => base + (below(kinds) << shift));
      });
      const found = arena.array(Int32Array, count);
      table.numberRows(...columns, found, count, true);
      const values = cache.lookUp(
        seed,
        columns.slice(0, 3),
        count,
        (...key) => asked.push(key) - 1,
      );
      for (let i = 0; i < count; i++) {
        const key = columns.map((column) => column[i]);
        if (!ids.has(key.join())) ids.set(key.join(), ids.size);
        assert.equal(found[i], ids.get(key.join()));
        assert.deepEqual(keyOf(table, found[i]), key);
        assert.deepEqual(asked[values[i]], [...Uint32Array.from(key.slice(0, 3))]);
      }
    }
    assert.equal(new Set(asked.map(String)).size, asked.length);
  }
});

test('host times are exact on either side of every carry between their words', () => {
  const origin = 5n * 2n ** 32n + 2n ** 31n + 3n;
  const edges = [0n, 2n ** 31n, 2n ** 32n, 6n * 2n ** 32n, origin, -(2n ** 32n)];
  const times = BigInt64Array.from(edges.flatMap((edge) => [edge - 1n, edge, edge + 1n]));
  const columns = new Columns({ arena });
  columns.load({ count: times.length, stride: 8, bytes: new Uint8Array(times.buffer) });
  const process = { session: { origin: { low: 2 ** 31 + 3, high: 5 } } };
  const into = arena.array(Float64Array, times.length);
  for (const optional of [false, true]) {
    hostTimes(columns, 0, process, into, optional);
    const expected = [...times].map((ns) => (optional && ns === 0n ? NaN : Number(ns - origin)));
    assert.deepEqual([...into], expected);
  }
});

test('a view of an arena stays valid when it grows', () => {
  const own = new Arena();
  const first = own.array(Int32Array, 4).fill(7);
  own.array(Uint8Array, 64 << 20);
  assert.deepEqual([...own.atLeast(first, 100).subarray(0, 4)], [7, 7, 7, 7]);
});
