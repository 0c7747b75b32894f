import { HalprofError } from '../format/errors.js';
import type { BeginInfo, EndInfo, Sink, SinkChunk } from '../format/sink.js';
import { checkOptions } from '../options/check.js';
import { checkPath } from '../options/values.js';
import { OutputFile } from './output-file.js';
import { Preamble } from './preamble.js';

export interface FlightRecorderOptions {
  /** How much of the newest data to keep, besides metadata and one more chunk. 64 MiB by default. */
  maxBytes?: number;
}

export interface FlightRecorder extends Sink {
  /** A capture of what it holds now. Flush the session first for the very latest events. */
  bytes(): Buffer;
  /** Writes that capture to a file. Recording goes on. */
  dump(path: string, options?: { overwrite?: boolean }): Promise<void>;
}

interface Flight {
  header: Uint8Array;
  preamble: Preamble;
  chunks: Set<SinkChunk>;
  bytes: number;
  forgotten: boolean;
  end?: Uint8Array;
}

class BoundedSink implements FlightRecorder {
  readonly #maxBytes: number;
  #flight: Flight | undefined;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  begin(info: BeginInfo): void {
    if (this.#flight && !this.#flight.end)
      throw new HalprofError(
        'FAILED_PRECONDITION',
        'another session is using this flight recorder',
      );
    const preamble = new Preamble(info, 'flight-recorder');
    this.#flight = { header: info.header, preamble, chunks: new Set(), bytes: 0, forgotten: false };
  }

  write(chunk: SinkChunk): void {
    const flight = this.#current();
    flight.chunks.add(chunk);
    flight.bytes += chunk.bytes.length;
    for (const oldest of flight.chunks) {
      if (flight.bytes - oldest.bytes.length < this.#maxBytes) break;
      flight.chunks.delete(oldest);
      flight.bytes -= oldest.bytes.length;
      flight.preamble.note(oldest);
      flight.forgotten = true;
    }
  }

  /** So that the program's own exit handler can dump everything. */
  writeAtExit(chunk: SinkChunk): void {
    if (!this.#current().chunks.has(chunk)) this.write(chunk);
  }

  end({ bytes }: EndInfo): void {
    this.#current().end = bytes;
  }

  bytes(): Buffer {
    return Buffer.concat(this.#parts());
  }

  async dump(path: string, options: { overwrite?: boolean } = {}): Promise<void> {
    checkPath('dump: its first argument', path);
    checkOptions('dump', 'DumpOptions', options);
    const parts = this.#parts();
    const file = new OutputFile(path, options.overwrite ? 'replace' : 'create');
    try {
      for (const part of parts) await file.append(part);
    } finally {
      file.close();
    }
  }

  #current(): Flight {
    if (this.#flight) return this.#flight;
    throw new HalprofError('FAILED_PRECONDITION', 'the flight recorder has had no session yet');
  }

  #parts(): Uint8Array[] {
    const { header, preamble, chunks, forgotten, end } = this.#current();
    const kept = [...chunks].map((chunk) => chunk.bytes);
    return [forgotten ? preamble.bytes() : header, ...kept, end ?? preamble.marker];
  }
}

export function flightRecorder(options: FlightRecorderOptions = {}): FlightRecorder {
  checkOptions('flightRecorder', 'FlightRecorderOptions', options);
  return new BoundedSink(options.maxBytes ?? 64 << 20);
}
