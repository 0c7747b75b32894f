// The sinks, each loaded when it is first made.
import type { Writable } from 'node:stream';
import lazy from './lazy.cjs';
import type { Sink } from '../record/sinks/sink.js';
import type * as file from '../record/sinks/file.js';
import type * as flight from '../record/sinks/flight-recorder.js';
import type * as memory from '../record/sinks/memory.js';
import type * as statistics from './statistics-sink.js';
import type * as stream from '../record/sinks/stream.js';

/** Writes a `.halprof` file. Successive sessions on one sink follow each other in the file. */
export const fileSink = (path: string, options?: file.FileSinkOptions): Sink =>
  lazy.fileSink().fileSink(path, options);

/** Keeps everything, with no limit. For a bounded one, see `flightRecorder`. */
export const memorySink = (): memory.MemorySink => lazy.memorySink().memorySink();

/** Writes a capture to a Node stream, one write at a time, so a slow stream holds the session back. */
export const streamSink = (output: Writable, options?: stream.StreamSinkOptions): Sink =>
  lazy.streamSink().streamSink(output, options);

/** Writes to several sinks. When one rejects a chunk, the retry goes only to those that lack it. */
export const teeSink = (...sinks: Sink[]): Sink => lazy.teeSink().teeSink(...sinks);

/** Keeps per-kernel statistics and no events, so its memory does not grow with the session. */
export const statisticsSink = (): statistics.StatisticsSink =>
  lazy.statisticsSink().statisticsSink();

/** Keeps the newest part of the latest session in memory, and makes a capture of it on demand. */
export const flightRecorder = (options?: flight.FlightRecorderOptions): flight.FlightRecorder =>
  lazy.flightRecorder().flightRecorder(options);
