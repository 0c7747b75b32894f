// Our encodings of Parquet's values, against those of hyparquet and its writer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writeRleBitPackedHybrid } from 'hyparquet-writer/src/encoding.js';
import { boundsOf, writeDeltas } from '../../dist/export/parquet/integers.js';
import { writeRuns } from '../../dist/export/parquet/runs.js';
import { deltaBinaryUnpack } from 'hyparquet/src/delta.js';
import { seededRandom } from '../support/random.js';

function bytesOf(write, ...values) {
  const out = new ByteWriter();
  write(out, ...values);
  return out.getBytes();
}

test("runs and packed groups are the library's, byte for byte", () => {
  const random = seededRandom(1);
  for (let trial = 0; trial < 500; trial++) {
    const [bits, stay] = [1 + (trial % 20), random()];
    let value = 0;
    const values = Int32Array.from({ length: 1 + Math.floor(200 * random()) }, () =>
      random() < stay ? value : (value = Math.floor(random() * 2 ** bits)),
    );
    assert.deepEqual(
      bytesOf(writeRuns, values, bits),
      bytesOf(writeRleBitPackedHybrid, values, bits),
    );
  }
});

test('integers and their bounds are exact, with steps around 2^31 and across a word', () => {
  const random = seededRandom(2);
  const pick = (values) => values[Math.floor(random() * values.length)];
  const steps = [0n, 1n, 1000n, 2n ** 31n - 1n, 2n ** 31n, 2n ** 32n - 1n, 2n ** 32n, 2n ** 63n];
  for (let trial = 0; trial < 300; trial++) {
    const base = pick([0n, -1n, 2n ** 31n, 2n ** 40n, 2n ** 63n - 2n]);
    const offsets = [pick(steps), pick(steps), pick(steps)];
    const length = pick([1, 2, 130, 1100]);
    const values = BigInt64Array.from({ length }, () => base + pick(offsets));
    const words = new Int32Array(values.buffer);
    const [low, high] = [0, 1].map((half) => words.filter((_, i) => i % 2 === half));
    const { buffer } = bytesOf(writeDeltas, low, high, length, false).slice();
    const read = new BigInt64Array(length);
    deltaBinaryUnpack({ view: new DataView(buffer), offset: 0 }, length, read);
    assert.deepEqual(read, values);
    for (const signed of [true, false]) {
      const sorted = (signed ? values : new BigUint64Array(values.buffer)).toSorted();
      const [min_value, max_value] = BigInt64Array.of(sorted[0], sorted.at(-1));
      assert.deepEqual(boundsOf(low, high, length, signed), { min_value, max_value });
    }
  }
});
