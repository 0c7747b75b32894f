import { precondition } from '../../base/errors.js';
import type { BeginInfo, EndInfo, Sink, SinkChunk } from './sink.js';
import { checkOptions } from '../../options/check.js';
import { checkPath } from '../../options/values.js';
import { SessionHistory } from './history.js';
import { openOutput } from './output.js';
import { Restater } from './restater.js';

/** A dump to a pipe fails when its reader has taken nothing for this long. */
const PIPE_PATIENCE_MS = 30_000;
const MAX_HISTORY_BYTES = 16 << 20;

export interface FlightRecorderOptions {
  /** How much of the newest data to keep, besides the names that it needs. 64 MiB by default. */
  maxBytes?: number | undefined;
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
  chunks: Set<SinkChunk>;
  bytes: number;
  /** Some chunk has been dropped to make room. */
  forgotten: boolean;
  over: boolean;
  end?: Uint8Array;
}

class FlightRecorderSink implements FlightRecorder {
  readonly #maxBytes: number;
  #flight: HeldSession | undefined;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  begin(info: BeginInfo): void {
    if (this.#flight && !this.#flight.over)
      throw precondition('another session is using this flight recorder');
    const history = new SessionHistory(
      info,
      'flight-recorder',
      Math.min(this.#maxBytes, MAX_HISTORY_BYTES),
    );
    const { header } = info;
    this.#flight = { header, history, chunks: new Set(), bytes: 0, forgotten: false, over: false };
  }

  write(chunk: SinkChunk): void {
    const flight = this.#current();
    flight.chunks.add(chunk);
    flight.bytes += chunk.bytes.length;
    for (const oldest of flight.chunks) {
      if (flight.bytes - oldest.bytes.length < this.#maxBytes) break;
      flight.chunks.delete(oldest);
      flight.bytes -= oldest.bytes.length;
      flight.history.note(oldest);
      flight.forgotten = true;
    }
  }

  /** So that the program's own exit handler can dump everything. */
  writeAtExit(chunk: SinkChunk): void {
    if (!this.#current().chunks.has(chunk)) this.write(chunk);
  }

  end({ bytes }: EndInfo): void {
    Object.assign(this.#current(), { end: bytes, over: true });
  }

  abort(): void {
    if (this.#flight) this.#flight.over = true;
  }

  bytes(): Buffer {
    return Buffer.concat(this.#parts());
  }

  async dump(path: string, options: { overwrite?: boolean | undefined } = {}): Promise<void> {
    checkPath('dump: its first argument', path);
    checkOptions('dump', 'DumpOptions', options);
    const parts = this.#parts();
    const file = openOutput(path, options.overwrite ? 'replace' : 'create', PIPE_PATIENCE_MS);
    try {
      for (const part of parts) await file.append(part);
    } finally {
      file.close();
    }
  }

  #current(): HeldSession {
    if (this.#flight) return this.#flight;
    throw precondition('the flight recorder has had no session yet');
  }

  #parts(): Uint8Array[] {
    const { header, history, chunks, forgotten, end } = this.#current();
    const kept = [...chunks];
    const last = end ?? history.marker;
    if (!forgotten) return [header, ...kept.map((chunk) => chunk.bytes), last];
    const restater = new Restater(history, Infinity);
    return [
      ...restater.opening(),
      ...kept.flatMap((chunk) => [...restater.citedBy(chunk), chunk.bytes]),
      last,
    ];
  }
}

export function flightRecorder(options: FlightRecorderOptions = {}): FlightRecorder {
  checkOptions('flightRecorder', 'FlightRecorderOptions', options);
  return new FlightRecorderSink(options.maxBytes ?? 64 << 20);
}
