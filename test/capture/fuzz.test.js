// Mutation fuzzing of both readers and of everything that exports from them. FUZZ_ROUNDS and
// FUZZ_SEED make it longer or different.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { compressChunkSync } from '../../dist/format/chunk-compression.js';
import { CHUNK_CRC_OFFSET, chunkCrc } from '../../dist/format/chunk-encoder.js';
import { CHUNK_TYPES } from '../../dist/format/generated/layouts.js';
import { randomCapture } from '../support/random-capture.js';
import { seededRandom } from '../support/random.js';
import { exported, readItems, summaryOfBytes } from '../support/read-items.js';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 150);
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const EDGES = [0, 1, 4, 8, 104, 255, 2 ** 16, 2 ** 28 - 4, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
const FORMATS = ['halprof', 'ireeprof', 'ireeperf-jsonl', 'perfetto', 'chrome'];
const MAX_RSS_KB = 600_000;

const random = seededRandom(SEED);
const below = (limit) => Math.floor(random() * limit);

/** Changes a few bytes, most often among the first `focus`. */
function scribble(original, focus = original.length) {
  const bytes = Buffer.from(original);
  for (let edits = 1 + below(4); edits > 0 && bytes.length > 4; edits--) {
    const at = below(Math.min(below(2) ? focus : Infinity, bytes.length - 4));
    if (below(2)) bytes[at] ^= 1 << below(8);
    else bytes.writeUInt32LE(EDGES[below(EDGES.length)], below(2) ? at : at & ~3);
  }
  return bytes;
}

/** Also removes or repeats a stretch. */
function mutate(original) {
  const from = below(original.length);
  const to = Math.max(0, from + below(600) - 300);
  return scribble(
    below(2) ? original : Buffer.concat([original.subarray(0, from), original.subarray(to)]),
  );
}

/** A mutation that passes the checksum, and so reaches what lies behind it. */
function forge(chunk) {
  const bytes = scribble(chunk, 200);
  bytes.writeUInt32LE(chunkCrc(bytes), CHUNK_CRC_OFFSET);
  return bytes;
}

async function survive(bytes, round) {
  let read;
  try {
    read = await readItems(bytes);
  } catch (error) {
    // Only a file that cannot be told for a capture may be refused.
    if (!/is not a \.halprof|is in version|is empty|gzip: /.test(error.message)) throw error;
    return assert.equal(error.name, 'HalprofError');
  }
  for (const { type, payload } of read.chunks.filter((chunk) => chunk.type !== 'unknown')) {
    assert.ok(
      payload.stride >= CHUNK_TYPES[type].layout.size && payload.bytes.byteOffset % 8 === 0,
    );
  }
  const format = FORMATS[round % FORMATS.length];
  const output = await exported(bytes, format, { compress: format === 'halprof' });
  if (format === 'halprof' || format === 'ireeprof') {
    // What we write is well formed, and never looks more complete than what we read.
    const again = await readItems(output);
    assert.equal(again.damage.length, format === 'halprof' ? read.damage.length : 0);
    if (read.damage.length > 0) assert.equal((await summaryOfBytes(output)).complete, false);
  }
  assert.ok(process.resourceUsage().maxRSS < MAX_RSS_KB);
}

const fuzz = (name, makeInput) =>
  test(name, { timeout: 300_000 + ROUNDS * 500 }, async () => {
    for (let round = 0; round < ROUNDS; round++) {
      await survive(await makeInput(round), round).catch((cause) => {
        throw new Error(`round ${round} of seed ${SEED} failed`, { cause });
      });
    }
  });

const captures = [0, 1, 2].map((i) => randomCapture(SEED + i, { mostRecords: 1 + 4 * i }).capture);
const irees = await Promise.all(captures.map((capture) => exported(capture.bytes(), 'ireeprof')));
const compressed = captures.map(({ parts }) => [
  parts[0],
  ...parts.slice(1).map(compressChunkSync),
]);

fuzz('a mutated .halprof', (round) => {
  const bytes = Buffer.concat(compressed[round % 3]);
  return mutate(round % 5 ? bytes : gzipSync(bytes));
});

fuzz('a .halprof with forged checksums', (round) => {
  const [header, ...chunks] = compressed[round % 3];
  return Buffer.concat([header, ...chunks.map((chunk) => (below(3) ? chunk : forge(chunk)))]);
});

fuzz('a mutated .ireeprof', (round) => mutate(mutate(mutate(irees[round % 3]))));
