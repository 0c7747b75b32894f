import { setImmediate } from 'node:timers/promises';
import { precondition } from '../../base/errors.js';
import { compressChunk, compressChunkSync } from '../../format/chunk-compression.js';
import type { BeginInfo, EndInfo, Sink, SinkChunk } from './sink.js';
import { checkOptions } from '../../options/check.js';
import { checkPath } from '../../options/values.js';
import { HeldChunk } from './held-chunk.js';
import { SessionHistory } from './history.js';
import { openOutput } from './output.js';
import { Restater } from './restater.js';

/** A dump to a pipe fails when its reader has taken nothing for this long. */
const PIPE_PATIENCE_MS = 30_000;
const MAX_HISTORY_BYTES = 16 << 20;
/** A dump lets the event loop run this often while it looks for what to restate. */
const DUMP_SLICE_MS = 10;

export interface FlightRecorderOptions {
  /** How much of the newest data to keep, besides the names that it needs. 64 MiB by default. */
  maxBytes?: number | undefined;
  /** Hold and dump compressed chunks, so that `maxBytes` covers a longer time. */
  compress?: boolean | undefined;
}

export interface FlightRecorder extends Sink {
  /** A capture of what it holds now. Flush the session first for the very latest events. */
  bytes(): Buffer;
  /** Writes that capture to a file. Recording goes on. */
  dump(path: string, options?: { overwrite?: boolean | undefined }): Promise<void>;
}

interface HeldSession {
  header: Uint8Array;
  /** What the forgotten chunks said that later ones may need. */
  history: SessionHistory;
  chunks: Set<HeldChunk>;
  bytes: number;
  lastSequence: number;
  /** When the latest chunk that has been dropped to make room was written, if any has been. */
  forgottenNs?: bigint;
  /** How many dumps are reading `history`, which must not change meanwhile. */
  readers: number;
  over: boolean;
  end?: Uint8Array;
}

export class FlightRecorderSink implements FlightRecorder {
  readonly #maxBytes: number;
  readonly #compress: boolean;
  #flight: HeldSession | undefined;

  constructor({ maxBytes = 64 << 20, compress = false }: FlightRecorderOptions) {
    this.#maxBytes = maxBytes;
    this.#compress = compress;
  }

  begin(info: BeginInfo): void {
    if (this.#flight && !this.#flight.over)
      throw precondition('another session is using this flight recorder');
    const history = new SessionHistory(
      info,
      'flight-recorder',
      Math.min(this.#maxBytes, MAX_HISTORY_BYTES),
    );
    const empty = { chunks: new Set<HeldChunk>(), bytes: 0, lastSequence: -1 };
    this.#flight = { header: info.header, history, ...empty, readers: 0, over: false };
  }

  write(chunk: SinkChunk): Promise<void> | void {
    const flight = this.#current();
    if (!this.#compress) return this.#hold(flight, chunk, chunk.bytes);
    return compressChunk(chunk.bytes).then((stored) => this.#hold(flight, chunk, stored));
  }

  /** So that the program's own exit handler can dump everything. */
  writeAtExit(chunk: SinkChunk): void {
    const stored = this.#compress ? compressChunkSync(chunk.bytes) : chunk.bytes;
    this.#hold(this.#current(), chunk, stored);
  }

  end({ bytes }: EndInfo): void {
    Object.assign(this.#current(), { end: bytes, over: true });
  }

  abort(): void {
    if (this.#flight) this.#flight.over = true;
  }

  bytes(): Buffer {
    return Buffer.concat([...this.#pieces(this.#current())]);
  }

  async dump(path: string, options: { overwrite?: boolean | undefined } = {}): Promise<void> {
    checkPath('dump: its first argument', path);
    checkOptions('dump', 'DumpOptions', options);
    const flight = this.#current();
    const file = openOutput(path, options.overwrite ? 'replace' : 'create', PIPE_PATIENCE_MS);
    try {
      for (const piece of await this.#gather(flight)) await file.append(piece);
    } finally {
      file.close();
    }
  }

  /** Whether it still has every event from this time of the host clock on. */
  reachesBackTo(ns: bigint): boolean {
    return (this.#current().forgottenNs ?? 0n) <= ns;
  }

  #current(): HeldSession {
    if (this.#flight) return this.#flight;
    throw precondition('the flight recorder has had no session yet');
  }

  #hold(flight: HeldSession, chunk: SinkChunk, stored: Uint8Array): void {
    // At exit, a chunk whose write has begun comes again.
    if (chunk.sequence === flight.lastSequence) return;
    flight.lastSequence = chunk.sequence;
    flight.chunks.add(new HeldChunk(chunk, stored));
    flight.bytes += stored.length;
    this.#forgetOldest(flight);
  }

  #forgetOldest(flight: HeldSession): void {
    for (const oldest of flight.chunks) {
      if (flight.readers > 0 || flight.bytes - oldest.stored.length < this.#maxBytes) break;
      flight.chunks.delete(oldest);
      flight.bytes -= oldest.stored.length;
      flight.history.note(oldest.original());
      flight.forgottenNs = oldest.writtenNs;
    }
  }

  /** Reading what compressed chunks cite can take seconds, in which the session must go on flushing. */
  async #gather(flight: HeldSession): Promise<Uint8Array[]> {
    const pieces: Uint8Array[] = [];
    let sinceMs = performance.now();
    flight.readers++;
    try {
      for (const piece of this.#pieces(flight)) {
        pieces.push(piece);
        if (performance.now() - sinceMs < DUMP_SLICE_MS) continue;
        await setImmediate();
        sinceMs = performance.now();
      }
    } finally {
      flight.readers--;
      this.#forgetOldest(flight);
    }
    return pieces;
  }

  /** A capture of the chunks that are held when the first piece is taken. */
  *#pieces({ header, history, chunks, forgottenNs, end }: HeldSession): Generator<Uint8Array> {
    const kept = [...chunks];
    const restater = forgottenNs ? new Restater(history, Infinity, this.#compress) : undefined;
    yield* restater?.opening() ?? [header];
    for (const chunk of kept) {
      if (restater) yield* restater.citedBy(chunk.original());
      yield chunk.stored;
    }
    yield end ?? history.marker;
  }
}

export function flightRecorder(options: FlightRecorderOptions = {}): FlightRecorder {
  checkOptions('flightRecorder', 'FlightRecorderOptions', options);
  return new FlightRecorderSink(options);
}
