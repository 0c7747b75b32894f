import fs from 'node:fs';
import { Writable } from 'node:stream';

/**
 * Replaces `process.stderr` with plain writes to its descriptor.
 * Node's own makes a pipe non-blocking, for the program as well, and Node opens it
 * unasked, for example whenever a socket closes.
 */
export function keepStderrBlocking(): void {
  const value = new Writable({
    write(bytes: Buffer, _encoding, done) {
      try {
        fs.writeFileSync(2, bytes);
      } catch {
        // Nobody reads it any more, which is no reason to stop recording.
      }
      done();
    },
  });
  Object.defineProperty(process, 'stderr', { value });
}
