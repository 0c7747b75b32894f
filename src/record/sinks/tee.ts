import { invalid, wrapError } from '../../base/errors.js';
import { encodeSessionEnd, fieldsAfter } from '../../format/session-chunks.js';
import type { Sink, SinkChunk } from './sink.js';
import { checkSink, tellFlushed } from './check-sink.js';

/** Calls `call` on every sink at once, and waits for all. Throws the first failure. */
async function each(sinks: readonly Sink[], call: (sink: Sink) => unknown): Promise<void> {
  const results = await Promise.allSettled(sinks.map(async (sink) => await call(sink)));
  const [first, ...later] = results.flatMap((result) =>
    result.status === 'rejected' ? [wrapError('tee', result.reason)] : [],
  );
  first?.suppressed.push(...later);
  if (first) throw first;
}

export function teeSink(...sinks: Sink[]): Sink {
  if (sinks.length === 0) throw invalid('teeSink: give it at least one sink');
  sinks.forEach((sink, index) => checkSink(`teeSink: argument ${index + 1}`, sink));
  const latest = new Map<Sink, SinkChunk>();
  const lacking = (chunk: SinkChunk): Sink[] => sinks.filter((sink) => latest.get(sink) !== chunk);
  return {
    async begin(info) {
      const begun: Sink[] = [];
      try {
        await each(sinks, async (sink) => {
          await sink.begin(info);
          begun.push(sink);
        });
      } catch (cause) {
        // The session ends only a sink that began, so those that did are ours to end.
        const error = wrapError('begin', cause);
        const [{ sessionId }, status] = [info, error.code];
        const bytes = encodeSessionEnd(fieldsAfter(info.header), status, 0);
        await Promise.allSettled(
          begun.map(async (sink) => await sink.end({ sessionId, status, bytes })),
        );
        throw cause;
      }
    },
    write: (chunk) =>
      each(lacking(chunk), async (sink) => {
        await sink.write(chunk);
        latest.set(sink, chunk);
      }),
    flushed(hostTimeNs) {
      for (const sink of sinks) tellFlushed(sink, hostTimeNs);
    },
    writeAtExit(chunk) {
      for (const sink of lacking(chunk)) sink.writeAtExit?.(chunk);
    },
    abort(reason) {
      latest.clear();
      for (const sink of sinks) {
        try {
          sink.abort?.(reason);
        } catch (error) {
          reason.suppressed.push(wrapError('tee', error));
        }
      }
    },
    end(info) {
      latest.clear();
      return each(sinks, (sink) => sink.end(info));
    },
  };
}
