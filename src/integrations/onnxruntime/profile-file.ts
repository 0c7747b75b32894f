import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { attempt, HalprofError } from '../../base/errors.js';

const READ_BYTES = 1 << 20;

/** A Chrome trace event. Times are whole microseconds since the model began to load. */
export interface ProfileEvent {
  cat: string;
  name: string;
  tid: number;
  ts: number;
  dur: number;
  args?: { op_name?: string; node_index?: string; output_size?: string };
}

/**
 * The JSON that ONNX Runtime writes at `endProfiling`, one event a line. The file is unlinked as
 * soon as it exists, so that nothing is left behind however the process ends.
 */
export class ProfileFile {
  private constructor(private readonly fd: number) {}

  /** `create` must make ONNX Runtime open a file whose path starts with `prefix`. */
  static async writtenBy<T extends { release(): Promise<void> }>(
    create: (prefix: string) => Promise<T>,
  ): Promise<[T, ProfileFile]> {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'halprof-ort-'));
    try {
      const writer = await create(path.join(folder, 'profile'));
      const [name] = fs.readdirSync(folder);
      if (name) return [writer, new ProfileFile(fs.openSync(path.join(folder, name), 'r'))];
      await writer.release();
      const message = 'createInferenceSession: this ONNX Runtime writes no profile file';
      throw new HalprofError('UNIMPLEMENTED', `${message}; use onnxruntime-node`);
    } finally {
      fs.rmSync(folder, { recursive: true, force: true });
    }
  }

  /**
   * The events whose lines hold `text`, in the order that they ended. ONNX Runtime does not escape
   * names, so a line may not be JSON: that gives undefined.
   */
  *events(text = '{'): Generator<ProfileEvent | undefined> {
    for (const line of this.#lines()) {
      if (!line.includes(text)) continue;
      const json = line.endsWith(',') ? line.slice(0, -1) : line;
      const event = attempt(() => JSON.parse(json) as ProfileEvent);
      yield Number.isSafeInteger(event?.ts) && Number.isSafeInteger(event?.dur) ? event : undefined;
    }
  }

  close(): void {
    fs.closeSync(this.fd);
  }

  /** A full profile is larger than a string can be. */
  *#lines(): Generator<string> {
    const [buffer, decoder] = [Buffer.allocUnsafe(READ_BYTES), new StringDecoder()];
    let rest = '';
    for (let at = 0, n; (n = fs.readSync(this.fd, buffer, 0, READ_BYTES, at)) > 0; at += n) {
      const lines = (rest + decoder.write(buffer.subarray(0, n))).split('\n');
      rest = lines.pop() ?? '';
      yield* lines;
    }
    yield rest;
  }
}
