import type { Writable } from 'node:stream';
import type { Sink } from './sink.js';
import { checkOptions } from '../../options/check.js';
import { wrongValue } from '../../options/values.js';

export interface StreamSinkOptions {
  /** End the stream with the session, as `pipe` does. True by default. */
  end?: boolean | undefined;
}

const firstFailures = new WeakMap<Writable, Error>();

/**
 * Every sink shares this one listener, since a stream may be given to a new sink for each session.
 */
function noteFailure(this: Writable, error: Error): void {
  if (!firstFailures.has(this)) firstFailures.set(this, error);
}

export function streamSink(stream: Writable, options: StreamSinkOptions = {}): Sink {
  if (typeof stream?.write !== 'function' || typeof stream.on !== 'function') {
    throw wrongValue('streamSink: its first argument', 'a writable stream', stream);
  }
  checkOptions('streamSink', 'StreamSinkOptions', options);
  // Look at the descriptor, since merely reading `process.stdout` makes a shared pipe non-blocking.
  const standard = [1, 2].includes((stream as { fd?: number }).fd ?? -1);
  const { end = !standard } = options;
  // A stream's error must reach the session, and must not be an uncaught exception in the program.
  if (stream.listenerCount('error', noteFailure) === 0) stream.on('error', noteFailure);
  let giveUp: ((reason: Error) => void) | undefined;
  const settled = (start: (done: (error?: Error | null) => void) => unknown): Promise<void> =>
    new Promise((resolve, reject) => {
      giveUp = reject;
      start((error) => (error ? reject(firstFailures.get(stream) ?? error) : resolve()));
    });
  const write = (bytes: Uint8Array): Promise<void> => settled((done) => stream.write(bytes, done));
  return {
    begin: ({ header }) => write(header),
    write: ({ bytes }) => write(bytes),
    async end({ bytes }) {
      await write(bytes);
      if (end) await settled((done) => stream.end(done));
    },
    abort(reason) {
      giveUp?.(reason);
      if (end) stream.destroy(reason);
    },
  };
}
