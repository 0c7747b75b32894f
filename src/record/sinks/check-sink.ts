import type { Sink } from './sink.js';
import { wrongValue } from '../../options/values.js';

export function checkSink(name: string, value: unknown): asserts value is Sink {
  const methods = Object(value) as Record<string, unknown>;
  const missing = ['begin', 'write', 'end'].filter(
    (method) => typeof methods[method] !== 'function',
  );
  if (missing.length === 0) return;
  throw wrongValue(name, `a sink, such as fileSink(path), with ${missing.join(', ')}`, value);
}
