// Writes .ireeprof files as IREE's own writer does, and with faults that halprof's never makes. The
// headers are packed here, byte by byte. Payloads are converted from our records.
import { encodeRecords } from '../../dist/format/record-codec.js';
import { toIree } from '../../dist/read/ireeprof/convert.js';
import { IREE_LAYOUTS } from '../../dist/read/ireeprof/layouts.js';

const PREFIX = 'application/vnd.iree.hal.profile.';
const [BEGIN, CHUNK, END] = [1, 2, 3];
const [FILE_HEADER_BYTES, RECORD_HEADER_BYTES] = [24, 104];
const ABSENT = 2 ** 32 - 1;

export const ireePayload = (type, records) =>
  Buffer.from(toIree(IREE_LAYOUTS.get(type), encodeRecords(type, records)));

export class IreeBundle {
  #records = [];
  #sessionId = 0;
  /** IREE's file header states the length up to the last end. */
  #endedLength = 0;

  constructor(minor = 6) {
    this.minor = minor;
  }

  #record(recordType, type, payload, { device = ABSENT, queue = ABSENT, dropped = 0, status = 0 }) {
    const [contentType, name] = [PREFIX + type, 'toy'];
    const header = Buffer.alloc(RECORD_HEADER_BYTES);
    const record = [header, Buffer.from(contentType + name), payload];
    const length = Buffer.concat(record).length;
    const u64 = {
      0: length,
      8: payload.length,
      16: this.#sessionId,
      80: +(dropped > 0),
      88: dropped,
    };
    const u32 = {
      56: header.length,
      60: contentType.length,
      64: name.length,
      68: device,
      72: queue,
      96: status,
      100: recordType,
    };
    for (const [at, value] of Object.entries(u64)) header.writeBigUInt64LE(BigInt(value), +at);
    for (const [at, value] of Object.entries(u32)) header.writeUInt32LE(value, +at);
    this.#records.push(...record);
    return this;
  }

  begin() {
    this.#sessionId++;
    return this.#record(BEGIN, 'session', Buffer.alloc(0), {});
  }

  /** `records` are ours, or a ready payload. `fields` are `device`, `queue` and `dropped`. */
  add(type, records, fields = {}) {
    const payload = Buffer.isBuffer(records) ? records : ireePayload(type, records);
    return this.#record(CHUNK, type, payload, fields);
  }

  end(status = 0) {
    this.#record(END, 'session', Buffer.alloc(0), { status });
    this.#endedLength = this.bytes().length;
    return this;
  }

  bytes() {
    const header = Buffer.alloc(FILE_HEADER_BYTES);
    header.write('IRPF');
    header.writeUInt16LE(1, 4);
    header.writeUInt16LE(this.minor, 6);
    header.writeUInt32LE(header.length, 8);
    header.writeBigUInt64LE(BigInt(this.#endedLength), 16);
    return Buffer.concat([header, ...this.#records]);
  }
}
