import { CHUNK_TYPES } from '../../dist/format/generated/layouts.js';
import { CaptureBuilder } from './capture-builder.js';
import { seededRandom } from './random.js';

const TEXTS = [
  '',
  'k',
  'größe_行列_🚀',
  'a"b\\c\n\t\u0001',
  '_Z6reduceIfEvPT_.kd',
  'x'.repeat(200),
];

/** Makes records of any type, with every field set. Values favour the edges of their range. */
function recordMaker(random) {
  const below = (limit) => Math.floor(random() * limit);
  const pick = (items) => items[below(items.length)];
  const list = (most, make) => Array.from({ length: below(most + 1) }, make);
  const u32 = () => pick([0, 1, below(4), below(2 ** 32 - 1), 2 ** 32 - 2]);
  const u64 = () => pick([BigInt(u32()), (BigInt(u32()) << 32n) | BigInt(u32()), 2n ** 64n - 1n]);
  const makers = {
    u8: () => below(256),
    u16: () => below(2 ** 16),
    u32,
    i32: () => u32() | 0,
    u64,
    i64: () => BigInt.asIntN(64, u64()),
    optional: () => pick([null, u32()]),
    text: () => pick(TEXTS),
    bytes: () => Uint8Array.from(list(20, () => below(256))),
    ulongs: () => list(3, u64),
    'metric-values': () => list(3, () => ({ metricId: u64(), valueBits: u64(), flags: u32() })),
  };
  const value = ({ kind, count, names }) => {
    if (names) return pick([...Object.keys(names), 999]);
    return count ? Array.from({ length: count }, makers[kind]) : makers[kind]();
  };
  return (type) =>
    Object.fromEntries(CHUNK_TYPES[type].layout.fields.map((field) => [field.name, value(field)]));
}

/**
 * One ended session, with a chunk of each type for each process. `chunks` lists what lies between
 * its begin and end.
 */
export function randomCapture(seed, { mostRecords = 4, processes = 1 } = {}) {
  const random = seededRandom(seed);
  const makeRecord = recordMaker(random);
  const capture = new CaptureBuilder();
  const session = capture.session({ sessionKey: BigInt(seed + 1) << 40n });
  const chunks = [];
  for (const type of Object.keys(CHUNK_TYPES).filter((name) => !name.startsWith('session-'))) {
    for (let processId = 1; processId <= processes; processId++) {
      const length = 1 + Math.floor(random() * mostRecords);
      const records = Array.from({ length }, () => makeRecord(type));
      session.add(type, records, { processId });
      chunks.push({ type, records });
    }
  }
  session.end();
  return { capture, chunks };
}
