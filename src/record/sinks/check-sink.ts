import type { Sink } from './sink.js';
import { wrongValue } from '../../options/values.js';

/** A sink that was written before `flushed` existed may keep a count or a flag under that name. */
export function tellFlushed(sink: Sink, hostTimeNs: bigint): void {
  if (typeof sink.flushed === 'function') sink.flushed(hostTimeNs);
}

export function checkSink(name: string, value: unknown): asserts value is Sink {
  const methods = Object(value) as Record<string, unknown>;
  const missing = ['begin', 'write', 'end'].filter(
    (method) => typeof methods[method] !== 'function',
  );
  if (missing.length === 0) return;
  throw wrongValue(name, `a sink, such as fileSink(path), with ${missing.join(', ')}`, value);
}
