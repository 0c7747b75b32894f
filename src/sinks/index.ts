// The sinks, each loaded when it is first made.
import type { Writable } from 'node:stream';
import { loaderFor } from '../format/lazy.js';
import type { Sink } from '../format/sink.js';
import type * as file from './file.js';
import type * as flight from './flight-recorder.js';
import type * as memory from './memory.js';
import type * as statistics from './statistics.js';
import type * as stream from './stream.js';
import type * as tee from './tee.js';

const load = loaderFor(import.meta.url);

/** Writes a `.halprof` file. Successive sessions on one sink follow each other in the file. */
export const fileSink = (path: string, options?: file.FileSinkOptions): Sink =>
  load<typeof file>('./file.js').fileSink(path, options);

/** Keeps everything, with no limit. For a bounded one, see `flightRecorder`. */
export const memorySink = (): memory.MemorySink => load<typeof memory>('./memory.js').memorySink();

/** Writes a capture to a Node stream, one write at a time, so a slow stream holds the session back. */
export const streamSink = (output: Writable, options?: stream.StreamSinkOptions): Sink =>
  load<typeof stream>('./stream.js').streamSink(output, options);

/** Writes to several sinks. When one rejects a chunk, the retry goes only to those that lack it. */
export const teeSink = (...sinks: Sink[]): Sink => load<typeof tee>('./tee.js').teeSink(...sinks);

/** Keeps per-kernel statistics and no events, so its memory does not grow with the session. */
export const statisticsSink = (): statistics.StatisticsSink =>
  load<typeof statistics>('./statistics.js').statisticsSink();

/** Keeps the newest part of the latest session in memory, and makes a capture of it on demand. */
export const flightRecorder = (options?: flight.FlightRecorderOptions): flight.FlightRecorder =>
  load<typeof flight>('./flight-recorder.js').flightRecorder(options);
