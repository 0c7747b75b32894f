import assert from 'node:assert/strict';
import fs from 'node:fs';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { openCapture } from 'halprof';
import { encodeRecords } from '../../dist/format/record-codec.js';
import { CHUNK_TYPES } from '../../dist/format/generated/layouts.js';
import { CaptureBuilder } from '../support/capture-builder.js';
import { gpuSession } from '../support/gpu-session.js';
import { seededRandom } from '../support/random.js';
import { csvRowsOf, summaryOf, withCapture } from '../support/reading.js';
import { validDiff } from '../support/schemas.js';
import { scratchPath } from '../support/scratch.js';

async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

const small = () =>
  gpuSession()
    .dispatch([['k', 1, 4, { eventId: 2n ** 64n - 1n }]])
    .end();

test('records and chunks are exact, and carry their scope', async () => {
  await withCapture(small(), async (capture) => {
    const [record, ...rest] = await collect(capture.records('dispatch-events'));
    assert.deepEqual(rest, []);
    const { eventId, endTick, sessionId, processId, pid } = record;
    assert.deepEqual(
      [eventId, endTick, sessionId, processId, pid],
      [2n ** 64n - 1n, 2n ** 63n + 5n, 1, 1, 100],
    );
    const chunks = await collect(capture.chunks());
    assert.deepEqual(
      chunks.map((chunk) => chunk.sequence),
      [...chunks.keys()],
    );
    assert.equal(chunks.find(({ type }) => type === 'dispatch-events').records[0].eventId, eventId);
    await assert.rejects(
      collect(capture.records('dispatch-event')),
      /did you mean dispatch-events/,
    );
  });
});

test('a row holds exact ticks, ids and host times', async () => {
  const [row] = await csvRowsOf(small());
  const { event_id, start_tick, start_ns, end_ns, pid } = row;
  assert.deepEqual([event_id, start_tick, start_ns, end_ns, pid].map(BigInt), [
    2n ** 64n - 1n,
    2n ** 63n + 2n,
    2n ** 54n + 1n,
    2n ** 54n + 4n,
    100n,
  ]);
});

test('disposing closes, and a closed capture says so', async () => {
  const capture = await openCapture(small().write());
  await capture[Symbol.asyncDispose]();
  await capture.close();
  await assert.rejects(capture.summary(), { code: 'FAILED_PRECONDITION' });
  for (const paths of [[], 7, undefined, 7n])
    await assert.rejects(openCapture(paths), { code: 'INVALID_ARGUMENT' });
});

test('an export leaves a stream open, and harms no file when it is refused', async () => {
  const [input, output] = [small().write(), scratchPath('old.csv')];
  fs.writeFileSync(output, 'old');
  await withCapture(input, async (capture) => {
    const stream = new PassThrough();
    assert.deepEqual(await capture.export('csv', stream), { complete: true, problems: [] });
    assert.match(String(stream.read()), /^host,rank,/);
    assert.equal(stream.writableEnded, false);
    await assert.rejects(capture.export('csv', output, { pid: 'x' }), /pid must be a number/);
    await assert.rejects(capture.export('csv', input), /also an input/);
    await assert.rejects(capture.export('csv', `${output}/x`), { code: 'NOT_FOUND' });
    await assert.rejects(capture.export('csv'), { code: 'INVALID_ARGUMENT' });
  });
  assert.equal(fs.readFileSync(output, 'utf8'), 'old');
  assert.equal((await summaryOf(input)).complete, true);
});

/** A record of `layout` whose fields are drawn from values at the edges. */
function wildRecord(layout, below) {
  const WIDE = [
    0n,
    1n,
    2n,
    1000n,
    2n ** 32n,
    2n ** 53n + 1n,
    2n ** 63n - 1n,
    2n ** 63n,
    2n ** 64n - 1n,
  ];
  const wide = () => WIDE[below(WIDE.length)];
  const word = () => [0, 0, 1, 2, below(13), 2 ** 32 - 2][below(6)];
  const values = {
    u64: wide,
    i64: () => BigInt.asIntN(64, wide()),
    text: () => ['', 'k', '{"a":1}', '[', '__proto__'][below(5)],
    bytes: () => new Uint8Array(0),
    ulongs: () => [wide(), wide()],
    'metric-values': () => [{ metricId: wide(), valueBits: wide() }],
  };
  return Object.fromEntries(
    layout.fields.flatMap(({ name, kind, count }) =>
      count ? [] : [[name, (values[kind] ?? word)()]],
    ),
  );
}

test(
  'well-formed chunks of absurd values still give valid answers',
  { timeout: 600_000 },
  async () => {
    const types = Object.keys(CHUNK_TYPES);
    for (let seed = 0; seed < 120; seed++) {
      const random = seededRandom(seed);
      const below = (limit) => Math.floor(random() * limit);
      const builder = new CaptureBuilder();
      const session = builder.session(wildRecord(CHUNK_TYPES['session-begin'].layout, below));
      for (const type of [...types.slice(1), ...types.slice(3)].filter(() => random() < 0.8)) {
        const length = type.startsWith('session-') ? 1 : below(12);
        const records = Array.from({ length }, () => wildRecord(CHUNK_TYPES[type].layout, below));
        session.addPayload(type, encodeRecords(type, records), { processId: below(2) });
      }
      const file = builder.write();
      await summaryOf(file, { by: 'process' });
      await withCapture(file, async (capture) => {
        validDiff(await capture.diff(capture, { failAbove: 0 }));
        for (const write of [capture.export.bind(capture, 'csv'), capture.report.bind(capture)]) {
          const output = scratchPath('output');
          await write(output);
          assert.doesNotMatch(
            fs.readFileSync(output, 'utf8'),
            /NaN|Infinity|undefined/,
            `seed ${seed}`,
          );
        }
      });
    }
  },
);
