// Our inflater against zlib's, on what zlib writes and on what damage makes of that.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { constants, deflateRawSync, inflateRawSync } from 'node:zlib';
import { inflate } from '../../dist/format/inflate.js';
import { seededRandom } from '../support/random.js';

const STRATEGIES = ['Z_DEFAULT_STRATEGY', 'Z_FIXED', 'Z_HUFFMAN_ONLY', 'Z_RLE'];

/** Skewed noise, runs, and repeats from near and far. */
function sample(seed) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  const bytes = Buffer.alloc(Math.floor(random() ** 4 * 150_000));
  for (let at = 0; at < bytes.length;) {
    const distance = below(2) ? 1 + below(2 ** below(16)) : Infinity;
    for (const end = at + 1 + below(2 ** below(10)); at < end; at++)
      bytes[at] = distance <= at ? bytes[at - distance] : 256 * random() ** (1 + 3 * (seed % 9));
  }
  const strategy = constants[STRATEGIES[seed % 4]];
  return {
    bytes,
    deflated: deflateRawSync(bytes, { level: below(10), memLevel: 1 + below(9), strategy }),
  };
}

test('it inflates all that zlib deflates, up to the limit and no further', () => {
  for (let seed = 1; seed <= 200; seed++) {
    const { bytes, deflated } = sample(seed);
    const padded = Buffer.concat([deflated, Buffer.alloc(seed % 3, 255)]);
    assert.ok(bytes.equals(inflate(padded, bytes.length)), `seed ${seed}`);
    const refusal = { code: 'DATA_LOSS' };
    if (bytes.length > 0) assert.throws(() => inflate(deflated, bytes.length - 1), refusal);
    assert.throws(() => inflate(deflated.subarray(0, -1), bytes.length), refusal);
  }
});

test('a damaged stream is refused, or else inflates as it does in zlib', () => {
  const attempt = (run) => {
    try {
      return run();
    } catch (error) {
      return error;
    }
  };
  const outcomes = { same: 0, refused: 0 };
  for (let seed = 1; seed <= 60; seed++) {
    const [{ deflated }, random] = [sample(seed), seededRandom(seed)];
    for (let round = 0; round < 40; round++) {
      const damaged = Buffer.from(deflated);
      damaged[Math.floor(random() ** 3 * damaged.length)] ^= 1 << (round % 8);
      const theirs = attempt(() => inflateRawSync(damaged, { maxOutputLength: 200_000 }));
      const ours = attempt(() => inflate(damaged, 200_000));
      if (ours instanceof Error) assert.equal(ours.code, 'DATA_LOSS');
      // zlib also refuses a code that leaves some bits unused, which does no harm.
      if (theirs instanceof Error) outcomes.refused += Number(ours instanceof Error);
      else {
        assert.ok(theirs.equals(ours), `seed ${seed}`);
        outcomes.same++;
      }
    }
  }
  assert.ok(outcomes.same > 300 && outcomes.refused > 300, JSON.stringify(outcomes));
});
