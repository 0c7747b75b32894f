// IREE's tools fail on a record that cites a queue, function, command buffer or metric which nothing
// defines. Our recorders need not define them, and damage may have cost the definitions.
import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import type { ChunkType, Records } from '../../format/generated/records.js';
import { ABSENT, viewOf } from '../../format/layout.js';
import { decodeRecords, encodeRecords, type Payload } from '../../format/record-codec.js';
import { usualStream } from './renumber.js';

/** The chunk types that define something, in the order that IREE needs them. */
const DEFINING = [
  'queues',
  'executables',
  'executable-functions',
  'command-buffers',
  'device-metric-descriptors',
] as const;
type Defining = (typeof DEFINING)[number];

/** A set of keys, with one level for each of their fields. */
type Keys = Map<unknown, Keys>;

/** Reads a record's fields by name, as stored. One that the type lacks is zero or absent. */
class Cursor {
  at = 0;
  readonly view: DataView;
  private readonly offsets: Map<string, number>;

  constructor(type: ChunkType, payload: Payload) {
    this.view = viewOf(payload.bytes);
    this.offsets = new Map(CHUNK_TYPES[type].layout.fields.map((f) => [f.name, f.offset]));
  }

  offsetOf(name: string): number | undefined {
    return this.offsets.get(name);
  }

  id(name: string): bigint {
    const offset = this.offsets.get(name);
    return offset === undefined ? 0n : this.view.getBigUint64(this.at + offset, true);
  }

  ordinal(name: string): number {
    const offset = this.offsets.get(name);
    return offset === undefined ? ABSENT : this.view.getUint32(this.at + offset, true);
  }
}

/** Follows the renumbered chunks of one pass, and makes a nameless definition for what lacks one. */
export class Definitions {
  private readonly known = Object.fromEntries(DEFINING.map((type) => [type, new Map() as Keys]));
  private readonly streams = new Map<string, bigint>();
  private readonly missing = new Map<Defining, object[]>();

  /** The stream that a queue was defined with, or else the usual one. */
  streamOf(device: number, queue: number): bigint {
    return this.streams.get(`${device} ${queue}`) ?? usualStream(device, queue);
  }

  /**
   * Replaces each stream id of 0, which IREE would take for a real stream, with that of the queue.
   */
  fillStreams(type: ChunkType, payload: Payload): void {
    const record = new Cursor(type, payload);
    const offset = record.offsetOf('streamId');
    if (offset === undefined) return;
    for (; record.at < payload.count * payload.stride; record.at += payload.stride) {
      if (record.id('streamId') !== 0n) continue;
      const stream = this.streamOf(record.ordinal('device'), record.ordinal('queue'));
      record.view.setBigUint64(record.at + offset, stream, true);
    }
  }

  /** Yields the missing definitions that must precede a chunk. `streamId` is from its header. */
  *before(type: ChunkType, payload: Payload, streamId: bigint): Generator<[ChunkType, Payload]> {
    const record = new Cursor(type, payload);
    for (; record.at < payload.count * payload.stride; record.at += payload.stride) {
      this.citeQueue(type, record, streamId);
      this.citeCode(type, record);
    }
    if (type === 'device-metric-descriptors' || type === 'device-metric-samples') {
      for (const metric of decodeRecords(type, payload)) {
        const { sourceId } = metric;
        for (const { metricId } of 'values' in metric ? metric.values : [metric]) {
          this.cite(type, 'device-metric-descriptors', { sourceId, metricId });
        }
      }
    }
    for (const defining of DEFINING) {
      const records = this.missing.get(defining);
      if (records) yield [defining, encodeRecords(defining, records)];
    }
    this.missing.clear();
  }

  private citeQueue(type: ChunkType, record: Cursor, headerStream: bigint): void {
    const inHeader = type === 'dispatch-events';
    if (inHeader ? record.at > 0 : record.offsetOf('streamId') === undefined) return;
    const [device, queue] = [record.ordinal('device'), record.ordinal('queue')];
    const streamId = inHeader ? headerStream : record.id('streamId');
    if (type === 'queues') this.streams.set(`${device} ${queue}`, streamId);
    this.cite(type, 'queues', { device, queue, streamId });
  }

  private citeCode(type: ChunkType, record: Cursor): void {
    const executableId = record.id('executableId');
    const functionOrdinal = record.ordinal('functionOrdinal');
    const always = type === 'dispatch-events' || type === 'executable-functions';
    if (always || executableId !== 0n) this.cite(type, 'executables', { executableId });
    if (always || (executableId !== 0n && functionOrdinal !== ABSENT)) {
      this.cite(type, 'executable-functions', { executableId, functionOrdinal });
    }
    const commandBufferId = record.id('commandBufferId');
    if (commandBufferId !== 0n || type === 'command-operations') {
      this.cite(type, 'command-buffers', { commandBufferId });
    }
  }

  /** A record of type `by` cites `key`, or defines it if that is the defining type. */
  private cite<T extends Defining>(by: ChunkType, defining: T, key: Partial<Records[T]>): void {
    let level = this.known[defining];
    let isNew = false;
    for (const field in key) {
      let next = level.get(key[field]);
      isNew = !next;
      if (!next) level.set(key[field], (next = new Map() as Keys));
      level = next;
    }
    if (!isNew) return;
    if (by === defining) return;
    const records = this.missing.get(defining) ?? [];
    records.push(key);
    this.missing.set(defining, records);
  }
}
