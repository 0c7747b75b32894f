// A second reader, which follows docs/file-format.md and shares no code with ours.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import { compressChunkSync, decompressPayload } from '../../dist/format/chunk-compression.js';
import { readEnvelope } from '../../dist/format/chunk-envelope.js';
import { encodeRecords } from '../../dist/format/record-codec.js';
import { CaptureBuilder } from '../support/capture-builder.js';
import { irregularDispatches } from '../support/irregular-dispatches.js';
import { randomCapture } from '../support/random-capture.js';
import { seededRandom } from '../support/random.js';

const rulesMet = new Set();

/** The differences of a coded column. `streams` starts with its own. */
function decodeCode(code, streams, count) {
  const symbols = new Map();
  for (let length = 1, next = 0; length <= 10; length++, next *= 2) {
    for (let symbol = 0; symbol < 240; symbol++)
      if (code[12 + symbol] === length)
        symbols.set((next++).toString(2).padStart(length, 0), symbol);
  }
  const reader = (bit) => () => (streams[bit >> 3] >> (bit++ & 7)) & 1;
  const [extraBit, codeBit] = [reader(0), reader(8 * code.readUInt32LE(4))];
  return Array.from({ length: count }, () => {
    let bits = '';
    while (!symbols.has(bits)) bits += codeBit();
    const symbol = symbols.get(bits);
    const extra = Math.max(0, (symbol >> 3) - 1);
    let magnitude = ((symbol >> 1) - 4 * extra) << extra;
    for (let bit = 0; bit < extra; bit++) magnitude += extraBit() << bit;
    return code.readInt32LE(0) + (symbol & 1 ? -1 - magnitude : magnitude);
  });
}

function decodeColumns(codec, stored, count, stride) {
  const deflatedAt = codec === 2 ? 4 + stored.readUInt32LE(0) : 0;
  const data = inflateRawSync(stored.subarray(deflatedAt));
  let [at, streamsAt] = [2 * stride, 4];
  const headers = Array.from({ length: stride / 4 }, (_, i) => {
    const [column, rule, planes, source, a, b, coded] = data.subarray(8 * i);
    const [start, length] = [at, rule === 0 ? 1 : count];
    const decoded = coded && decodeCode(data.subarray(at), stored.subarray(streamsAt), count);
    if (coded) streamsAt += data.readUInt32LE(at + 4) + data.readUInt32LE(at + 8);
    at += coded ? 252 : planes * length;
    rulesMet.add(rule).add(coded ? 'coded' : 'planes');
    return { column, rule, planes, source, a, b, start, length, decoded, slots: new Map() };
  });
  const rows = [];
  for (let i = 0; i < count; i++) {
    const row = new Uint32Array(stride / 4);
    for (const { column, rule, planes, source, a, b, start, length, decoded, slots } of headers) {
      let s = 0;
      for (let p = 0; p < planes; p++) s += data[start + p * length + (i % length)] * 256 ** p;
      const slot = Math.imul(Math.imul(row[a], 0x9e3779b1) ^ row[b], 0x85ebca6b) >>> 20;
      const bases = [
        rows[i - 1]?.[source],
        row[source],
        slots.get(slot)?.[source],
        Math.imul(row[a], row[b]),
      ];
      const d = decoded ? decoded[i] : rule < 2 ? s : (s >>> 1) ^ -(s & 1);
      row[column] = d + (bases[rule - 2] ?? 0);
      slots.set(slot, row);
    }
    rows.push(row);
  }
  return Buffer.concat([...rows.map((row) => Buffer.from(row.buffer)), data.subarray(at)]);
}

function* chunksOf(file) {
  assert.equal(file.toString('latin1', 0, 12), '\x89HALPROF\x01\0\x01\0');
  assert.equal(file.readUInt32LE(12), crc32(file.subarray(0, 12)));
  for (let rest = file.subarray(16); rest.length > 0;) {
    const chunk = rest.subarray(0, 4 + rest.readUInt32LE(0));
    rest = rest.subarray(chunk.length);
    assert.equal(chunk.toString('latin1', 8, 12), 'HPCK');
    assert.equal(
      chunk.readUInt32LE(12),
      crc32(Buffer.concat([chunk.subarray(0, 12), chunk.subarray(16)])),
    );
    const table = 4 + chunk.readUInt32LE(4);
    const vtable = table - chunk.readInt32LE(table);
    const offset = (slot) =>
      4 + 2 * slot < chunk.readUInt16LE(vtable) ? chunk.readUInt16LE(vtable + 4 + 2 * slot) : 0;
    const field = (slot, size) => offset(slot) && chunk.readUIntLE(table + offset(slot), size);
    const vector = table + offset(10) + field(10, 4);
    const stored = chunk.subarray(vector + 4, vector + 4 + chunk.readUInt32LE(vector));
    const [count, stride] = [field(8, 4), field(9, 4)];
    const bytes = field(1, 1) ? decodeColumns(field(1, 1), stored, count, stride) : stored;
    if (field(1, 1)) assert.equal(bytes.length, field(11, 4));
    yield { count, stride, bytes };
  }
}

test('a reader written from the specification finds our payloads, compressed or not', () => {
  const { capture, chunks } = randomCapture(5, { mostRecords: 40 });
  const dispatches = irregularDispatches(2000, { queues: 3 });
  const more = new CaptureBuilder();
  more.session().add('dispatch-events', dispatches);
  const [header, , ...plain] = [...capture.parts.slice(0, -1), more.parts[2]];
  const expected = [...chunks, { type: 'dispatch-events', records: dispatches }].map(
    ({ type, records }) => encodeRecords(type, records),
  );
  for (const parts of [plain, plain.map(compressChunkSync)]) {
    assert.deepEqual([...chunksOf(Buffer.concat([header, ...parts]))], expected);
  }
  assert.deepEqual([...rulesMet].sort(), [0, 1, 2, 3, 4, 5, 'coded', 'planes']);
});

test('our reader agrees with it on any columns that another writer might choose', () => {
  const random = seededRandom(7);
  const below = (limit) => Math.floor(random() * limit);
  for (let round = 0; round < 300; round++) {
    const [columns, count] = [1 + below(13), 1 + below(round % 10 ? 40 : 300)];
    const order = [...Array(columns).keys()].sort(() => random() - 0.5);
    const [headers, planes] = [[], []];
    order.forEach((column, index) => {
      const earlier = () => order[below(Math.min(index, 1 + (round % 4)))];
      const [rule, planeCount] = [below(index === 0 ? 3 : 6), below(5)];
      const source = rule === 3 ? earlier() : [column, below(columns)][below(2)];
      headers.push(column, rule, planeCount, source, earlier(), earlier(), 0, 0);
      const most = [2, 256][below(2)];
      planes.push(...Array.from({ length: planeCount * (rule ? count : 1) }, () => below(most)));
    });
    const stored = deflateRawSync(Uint8Array.from([...headers, ...planes, 1, 2, 3]));
    const envelope = {
      codec: 1,
      count,
      stride: 4 * columns,
      decodedLength: 4 * columns * count + 3,
    };
    const bytes = decompressPayload(envelope, stored, Buffer.alloc);
    assert.deepEqual(bytes, decodeColumns(1, stored, count, 4 * columns), `${round}`);
  }
});

test('both readers find noise of any size and skew as it was written', () => {
  for (let seed = 0; seed < 40; seed++) {
    const random = seededRandom(seed);
    const [count, bits, skew] = [
      256 + Math.floor(2000 * random()),
      6 + (seed % 27),
      1 + (seed % 9),
    ];
    const noise = () => (random() - 0.5) * 2 ** (6 + (bits - 6) * random() ** skew);
    const words = Int32Array.from(
      { length: 4 * count },
      (_, i) => (i % 4 ? seed * i : 0) + noise(),
    );
    const payload = { count, stride: 16, bytes: Buffer.from(words.buffer) };
    const capture = new CaptureBuilder();
    capture.session().addPayload('queues', payload);
    const chunk = Buffer.from(compressChunkSync(capture.parts[2]));
    const envelope = readEnvelope(chunk, chunk.length);
    assert.equal(envelope.codec, 2, `seed ${seed}`);
    assert.deepEqual([...chunksOf(Buffer.concat([capture.parts[0], chunk]))], [payload]);
    const stored = chunk.subarray(envelope.payloadOffset);
    assert.deepEqual(decompressPayload(envelope, stored, Buffer.alloc), payload.bytes);
  }
});

test('coded columns that are malformed under a right checksum are refused or read, and harm nothing', () => {
  const capture = new CaptureBuilder();
  capture.session().add('dispatch-events', irregularDispatches(600, { queues: 3 }));
  const chunk = Buffer.from(compressChunkSync(capture.parts[2]));
  const envelope = readEnvelope(chunk, chunk.length);
  const stored = chunk.subarray(envelope.payloadOffset);
  const sound = decompressPayload(envelope, stored, Buffer.alloc);
  const deflatedAt = 4 + stored.readUInt32LE(0);
  const random = seededRandom(3);
  const outcomes = { refused: 0, read: 0 };
  for (let round = 0; round < 600; round++) {
    const parts = [
      Buffer.from(stored.subarray(0, deflatedAt)),
      inflateRawSync(stored.subarray(deflatedAt)),
    ];
    const part = parts[round % 2];
    const at = Math.floor(random() ** 2 * part.length);
    part.subarray(at, at + (round % 7 ? 1 : 999)).fill(256 * random());
    try {
      decompressPayload(
        envelope,
        Buffer.concat([parts[0], deflateRawSync(parts[1])]),
        Buffer.alloc,
      );
      outcomes.read++;
    } catch (error) {
      assert.equal(error.code, 'DATA_LOSS', `round ${round}: ${error.stack}`);
      outcomes.refused++;
    }
  }
  assert.ok(outcomes.read > 50 && outcomes.refused > 50, JSON.stringify(outcomes));
  assert.deepEqual(decompressPayload(envelope, stored, Buffer.alloc), sound);
});
