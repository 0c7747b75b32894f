// Splits a .halprof into verified chunks and the damage between them.
import { crc32 } from 'node:zlib';
import { CHUNK_CRC_OFFSET, CHUNK_PREFIX_BYTES, chunkCrc } from '../../format/chunk-encoder.js';
import {
  CHUNK_IDENTIFIER,
  CHUNK_IDENTIFIER_OFFSET,
  MAX_ENVELOPE_BYTES,
  chunkLength,
  readEnvelope,
  type Envelope,
} from '../../format/chunk-envelope.js';
import { FILE_HEADER_BYTES, FORMAT_MAJOR, headerMajorVersion } from '../../format/file-header.js';
import { viewOf } from '../../format/layout.js';
import type { Damage } from '../../model/chunk.js';
import type { ByteWindow } from '../byte-window.js';
import type { ChecksumsAhead } from './checksums-ahead.js';
import { damaged, newerVersion, truncated } from '../damage.js';
import { RangeCrc } from './range-crc.js';

/** A chunk that passed its checksum. `bytes` is the whole of it, borrowed from the window. */
export interface Frame {
  offset: number;
  envelope: Envelope;
  bytes: Uint8Array;
}

const enum Flaw {
  Cut = 'a chunk is incomplete',
  Prefix = 'no chunk starts here',
  Envelope = "a chunk's table is malformed",
  Checksum = 'a chunk fails its checksum',
}

export class FrameScanner {
  private readonly ranges: RangeCrc;
  /** The end of the furthest chunk that has failed its checksum. */
  private suspectEnd = 0;
  /** Found while looking for the end of some damage, which is reported first. */
  private held: Frame | undefined;
  private recovered = false;

  /** Chunks whose type number `wanted` refuses are stepped over without a check, where possible. */
  constructor(
    private readonly file: string,
    private readonly window: ByteWindow,
    private readonly wanted: (type: number) => boolean,
    private readonly ahead: Pick<ChecksumsAhead, 'covers'> | undefined,
  ) {
    this.ranges = new RangeCrc(window);
  }

  /** The next chunk or damage, or nothing at the end. It invalidates the previous frame. */
  async next(): Promise<Frame | Damage | undefined> {
    const { window, held } = this;
    this.held = undefined;
    if (held) return held;
    while (window.available > 0 || (await window.fill(1))) {
      const found = await this.take(true);
      if (typeof found === 'string') return this.recover(found);
      if (found) return found;
    }
    return undefined;
  }

  /** Consumes the chunk or file header at the position, or else stays there and says why not. */
  private async take(maySkip: boolean): Promise<Frame | Flaw | undefined> {
    const { window } = this;
    if (window.available < CHUNK_PREFIX_BYTES && !(await window.fill(CHUNK_PREFIX_BYTES))) {
      return Flaw.Cut;
    }
    const length = chunkLength(window.view, window.start);
    if (length === 0) return this.takeFileHeader();
    // The envelope is nearly always among the bytes at hand.
    const envelope =
      readEnvelope(window.slice(0, Math.min(length, window.available)), length) ??
      (await this.fillEnvelope(length));
    if (typeof envelope === 'string') return envelope;
    const offset = window.position;
    if (offset + length > (window.input.size ?? Infinity)) return Flaw.Cut;
    if (maySkip && !this.wanted(envelope.type) && (await this.chunkFollows(length))) {
      window.advance(length);
      return undefined;
    }
    if (window.available < length && !(await window.fill(length))) return Flaw.Cut;
    const bytes = window.slice(0, length);
    if (!this.passesChecksum(bytes)) return Flaw.Checksum;
    window.advance(length);
    return { offset, envelope, bytes };
  }

  private async fillEnvelope(length: number): Promise<Envelope | Flaw> {
    const { window } = this;
    const whole = await window.fill(Math.min(length, MAX_ENVELOPE_BYTES));
    const head = window.slice(0, Math.min(length, window.available));
    // A last chunk whose length alone is wrong only seems to be cut.
    const cut = !whole && !readEnvelope(head, head.length);
    return readEnvelope(head, length) ?? (cut ? Flaw.Cut : Flaw.Envelope);
  }

  private takeFileHeader(): Flaw | undefined {
    const major = headerMajorVersion(this.window.slice(0, FILE_HEADER_BYTES));
    if (major === undefined) return Flaw.Prefix;
    if (major > FORMAT_MAJOR) throw newerVersion(this.file, 'halprof', major);
    this.window.advance(FILE_HEADER_BYTES);
    return undefined;
  }

  /** Whether another chunk seems to start `length` bytes on, as none does after a torn write. */
  private async chunkFollows(length: number): Promise<boolean> {
    const { window } = this;
    if (window.available >= length + CHUNK_PREFIX_BYTES) {
      return chunkLength(window.view, window.start + length) > 0;
    }
    if (window.input.size === undefined) return false;
    const prefix = new Uint8Array(CHUNK_PREFIX_BYTES);
    await window.input.read(prefix, window.position + length);
    return chunkLength(viewOf(prefix), 0) > 0;
  }

  private passesChecksum(chunk: Uint8Array): boolean {
    const { view, start, position } = this.window;
    // After damage, chunks need not start where the other thread found them.
    if (!this.recovered && this.ahead?.covers(position + chunk.length)) return true;
    const rest = chunk.length - CHUNK_PREFIX_BYTES;
    const crc =
      position < this.suspectEnd
        ? this.ranges.of(CHUNK_PREFIX_BYTES, rest, crc32(chunk.subarray(0, CHUNK_CRC_OFFSET)))
        : chunkCrc(chunk);
    if (crc === view.getUint32(start + CHUNK_CRC_OFFSET, true)) return true;
    this.suspectEnd = Math.max(this.suspectEnd, position + chunk.length);
    return false;
  }

  /** Finds the next sound chunk, at any byte, and describes what lay before it. */
  private async recover(flaw: Flaw): Promise<Damage> {
    const { window, file } = this;
    const offset = window.position;
    const inHeader = offset === 0;
    this.recovered = true;
    while (!this.held) {
      window.advance(1);
      if (!(await window.seek(CHUNK_IDENTIFIER, CHUNK_IDENTIFIER_OFFSET))) break;
      const found = await this.take(false);
      if (typeof found === 'object') this.held = found;
    }
    if (flaw === Flaw.Cut && !this.held) {
      return truncated(file, offset, inHeader ? 'its header' : 'a chunk');
    }
    const length = (this.held?.offset ?? window.position) - offset;
    return damaged(file, offset, length, inHeader ? 'its header fails its checksum' : flaw);
  }
}
