// Turns an .ireeprof into the chunk model. The format has no checksum, so only damage that breaks a
// length can be found.
import { MAX_CHUNK_BYTES } from '../../format/chunk-encoder.js';
import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import type { ChunkType } from '../../format/generated/records.js';
import { encodeRecords, type Payload } from '../../format/record-codec.js';
import type { CaptureItem, Chunk, Damage, ReadOptions } from '../../model/chunk.js';
import { convertedBytes, fromIree, storedDispatches } from './convert.js';
import {
  CHUNK_FLAG_TRUNCATED,
  IREE_FILE_HEADER_BYTES,
  IREE_MAGIC,
  IREE_MAJOR,
  IREE_MINOR,
  IREE_RECORD_HEADER_BYTES,
  RecordType,
  decodeFileHeader,
  decodeHeader,
  recordLengths,
  type IreeHeader,
} from './headers.js';
import { CONTENT_TYPE_PREFIX, layoutOfContentType, type IreeLayout } from './layouts.js';
import { RecordIndex } from './record-index.js';
import { IreeSessions, ireeWriter, newBundleKey } from './sessions.js';
import type { ByteWindow } from '../byte-window.js';
import { damaged, newerVersion, truncated } from '../damage.js';
import { LazyPayload } from '../lazy-payload.js';
import type { Reader } from '../readers.js';
import { ScratchBuffer } from '../scratch-buffer.js';

/** What follows nearly every record header, and so marks where to resume after damage. */
const MARKER = Buffer.from(CONTENT_TYPE_PREFIX);
const NO_RECORDS: Payload = { count: 0, stride: 0, bytes: new Uint8Array() };

type ChunkFields = Omit<Chunk, 'type' | 'payload'>;

class IreeprofReader {
  private readonly sessions: IreeSessions;
  private readonly index = new RecordIndex();
  private readonly scratch = new ScratchBuffer();
  /** Holds nothing else, so the fields that IREE lacks stay zero and need no clearing. */
  private readonly dispatches = new ScratchBuffer();
  private minor = IREE_MINOR;
  /** How long the file header says that the file is, at least. */
  private promisedLength = 0;
  private cut = false;

  constructor(
    private readonly file: string,
    private readonly window: ByteWindow,
    private readonly types: ReadOptions['types'],
    bundleKey: bigint,
  ) {
    this.sessions = new IreeSessions(bundleKey);
  }

  async *items(): AsyncGenerator<CaptureItem, void> {
    const { window } = this;
    while (window.available > 0 || (await window.fill(1))) {
      if (window.available < IREE_RECORD_HEADER_BYTES) await window.fill(IREE_RECORD_HEADER_BYTES);
      const whole = window.available >= IREE_RECORD_HEADER_BYTES && window.position > 0;
      const lengths = whole ? recordLengths(window.view, window.start) : undefined;
      if (lengths) yield* this.record(lengths.head, lengths.payload);
      else if (!(await this.takeFileHeader())) yield await this.recover();
    }
    if (window.position < this.promisedLength && !this.cut) {
      yield this.endsInside(window.position, 'a session');
    }
  }

  private endsInside(offset: number, what: string): Damage {
    this.cut = true;
    this.window.advance(this.window.available);
    return truncated(this.file, offset, what);
  }

  /** IREE stops at the stated length, which hides a session that never ended. We read on. */
  private async takeFileHeader(): Promise<boolean> {
    const { window } = this;
    if (window.available < IREE_FILE_HEADER_BYTES) return false;
    const header = decodeFileHeader(window.view, window.start);
    if (!header || !(await window.fill(header.headerLength))) return false;
    if (window.position > 0) this.sessions.nextBundle();
    this.minor = header.minor;
    this.promisedLength = window.position + header.fileLength;
    window.advance(header.headerLength);
    return true;
  }

  private async recover(): Promise<Damage> {
    const { window } = this;
    const offset = window.position;
    const what = offset === 0 ? 'its header' : "a record's header";
    if (window.available < IREE_RECORD_HEADER_BYTES) return this.endsInside(offset, what);
    do window.advance(1);
    while (
      (await window.seek(MARKER, IREE_RECORD_HEADER_BYTES)) &&
      !recordLengths(window.view, window.start)
    );
    return damaged(this.file, offset, window.position - offset, `${what} is malformed`);
  }

  private async *record(head: number, length: number): AsyncGenerator<CaptureItem, void, void> {
    const { window, file } = this;
    const offset = window.position;
    if (window.available < head && !(await window.fill(head))) {
      return yield this.endsInside(offset, "a record's header");
    }
    const header = decodeHeader(window.slice(0, head));
    const fields = this.fieldsOf(header);
    const isChunk = header.recordType === RecordType.Chunk;
    const layout = isChunk ? layoutOfContentType(header.contentType) : undefined;
    const type = layout?.type ?? SESSION_TYPES.get(header.recordType);
    const wanted = !this.types || (type !== undefined && this.types.has(type));
    if (wanted) fields.ireeHeader = new Uint8Array(window.slice(0, head));
    window.advance(head);
    if (!wanted || length > MAX_CHUNK_BYTES) {
      if (!(await window.skip(length))) yield this.endsInside(offset, 'a record');
      else if (wanted) yield damaged(file, offset, head + length, 'a record exceeds 256 MiB');
      return;
    }
    if (window.available < length) await window.fill(length);
    const bytes = window.slice(0, Math.min(length, window.available));
    if (layout) return yield* this.typedChunk(fields, header, layout, bytes, length);
    if (bytes.length < length) return yield this.endsInside(offset, 'a record');
    window.advance(length);
    if (type) return yield { ...fields, type, payload: this.sessionRecord(header) };
    const copy = this.scratch.take(length);
    copy.set(bytes);
    yield { ...fields, type: 'unknown', typeId: 0, payload: { ...NO_RECORDS, bytes: copy } };
  }

  private fieldsOf(header: IreeHeader): ChunkFields {
    const isChunk = header.recordType === RecordType.Chunk;
    const dropped = isChunk ? Math.min(Number(header.droppedRecords), Number.MAX_SAFE_INTEGER) : 0;
    const { sessionKey, sequence } = this.sessions.number(header);
    return {
      file: this.file,
      offset: this.window.position,
      format: 'ireeprof',
      sessionId: header.sessionId,
      sessionKey,
      sequence,
      processId: 0,
      droppedRecords: dropped,
      truncated: dropped > 0 || (isChunk && (header.chunkFlags & CHUNK_FLAG_TRUNCATED) !== 0n),
      ireeHeader: undefined,
    };
  }

  private sessionRecord({ recordType, name, statusCode }: IreeHeader): Payload {
    const begin = { name: Buffer.from(name, 'latin1').toString(), writer: ireeWriter(this.minor) };
    return recordType === RecordType.SessionEnd
      ? encodeRecords('session-end', [{ statusCode }])
      : encodeRecords('session-begin', [{ ...begin, attributes: '{}', filter: '{}' }]);
  }

  /** `bytes` is as much as the file holds of a payload of `length` bytes. */
  private *typedChunk(
    fields: ChunkFields,
    header: IreeHeader,
    layout: IreeLayout,
    bytes: Uint8Array,
    length: number,
  ): Generator<CaptureItem, void, void> {
    const { window, index } = this;
    const sound = index.scan(layout, bytes);
    let end = length;
    if (sound < length) {
      // After a torn write, the next record starts inside what this one claims.
      const rest = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      const marker = rest.indexOf(MARKER, Math.max(sound, IREE_RECORD_HEADER_BYTES));
      if (marker >= 0) end = marker - IREE_RECORD_HEADER_BYTES;
      bytes = bytes.subarray(0, end);
      index.salvage(layout, bytes, index.scan(layout, bytes));
    }
    const intact = index.count * layout.size + index.heapBytes;
    if (sound === length || intact > 0 || fields.truncated) {
      // A spread would cost several microseconds, and IREE's chunks are small.
      const payload = this.convertLazily(layout, header, bytes);
      yield Object.assign(fields, { type: layout.type, payload });
    }
    if (bytes.length < end) return yield this.endsInside(fields.offset, 'a record');
    if (sound < length) {
      const cause = `a record's length is wrong in a chunk of ${layout.type}`;
      yield damaged(this.file, window.position + Math.min(sound, end), end - intact, cause);
    }
    window.advance(end);
  }

  /** Relationships are half of a typical file, and most passes never look at them. */
  private convertLazily(layout: IreeLayout, header: IreeHeader, from: Uint8Array): Payload {
    const { index } = this;
    const isDispatch = layout.type === 'dispatch-events';
    const convert = (): Uint8Array => {
      const length = convertedBytes(layout, index);
      const into = isDispatch ? this.dispatches.take(length) : this.scratch.take(length).fill(0);
      return fromIree(layout, header, from, index, into);
    };
    const stored = isDispatch && index.packed ? storedDispatches(layout, header, from) : undefined;
    return new LazyPayload(index.count, CHUNK_TYPES[layout.type].layout.size, convert, stored);
  }
}

const SESSION_TYPES = new Map<RecordType, ChunkType>([
  [RecordType.SessionBegin, 'session-begin'],
  [RecordType.SessionEnd, 'session-end'],
]);

/** `bundleKey` comes from `newBundleKey`, and is the same for every reading over a file. */
const readIreeprof = (
  file: string,
  window: ByteWindow,
  { types }: ReadOptions,
  bundleKey: bigint,
): AsyncGenerator<CaptureItem, void> => new IreeprofReader(file, window, types, bundleKey).items();

export const IREEPROF_READER: Reader = {
  extension: '.ireeprof',
  detects(file, head) {
    if (!IREE_MAGIC.subarray(0, head.length).equals(head.subarray(0, IREE_MAGIC.length)))
      return false;
    const major = head.length >= 6 ? head.readUInt16LE(4) : IREE_MAJOR;
    if (major > IREE_MAJOR) throw newerVersion(file, 'ireeprof', major);
    return major === IREE_MAJOR;
  },
  open(file) {
    const bundleKey = newBundleKey();
    return (window, options) => readIreeprof(file, window, options, bundleKey);
  },
};
