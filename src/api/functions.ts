// The package's functions. Each loads its part of the library when it is first called. They share a
// file because every module adds half a millisecond to `import 'halprof'` (test/bench/start-up.js).
import type { Writable } from 'node:stream';
import { invalid } from '../base/errors.js';
import type { ControlAction, ControlOptions } from '../record/program/control-recorder.js';
import type { ProgramResult, RecordProgramOptions } from '../record/program/record-program.js';
import type { DeviceHandle, Producer } from '../record/recorder/producer.js';
import type { Device, DeviceOptions } from '../record/session/device.js';
import type * as file from '../record/sinks/file.js';
import type * as flight from '../record/sinks/flight-recorder.js';
import type * as memory from '../record/sinks/memory.js';
import type { Sink } from '../record/sinks/sink.js';
import type * as stream from '../record/sinks/stream.js';
import type { Capture } from './capture.js';
import lazy from './lazy.cjs';
import type * as statistics from './statistics-sink.js';

/**
 * Opens `.halprof` or `.ireeprof` files or other profilers' traces, gzipped or not, or folders of
 * them, as one capture. `-` is standard input.
 * Rejects if one of them is no capture at all; damage is reported by `summary`.
 */
export async function openCapture(paths: string | readonly string[]): Promise<Capture> {
  const list: unknown[] = [paths].flat();
  if (list.length === 0 || !list.every((path) => typeof path === 'string')) {
    const { inspect } = process.getBuiltinModule('node:util');
    throw invalid(`openCapture takes a path or a list of paths, not ${inspect(paths)}`);
  }
  return lazy.capture().Capture.open(paths);
}

export async function openDevice(options: DeviceOptions = {}): Promise<Device> {
  const { Device } = lazy.device();
  return Device.open(options);
}

/** In a worker: opens what `device.share()` gave, to record into that device's sessions. */
// eslint-disable-next-line @typescript-eslint/require-await -- failures are rejections
export async function openSharedDevice(handle: DeviceHandle): Promise<Producer> {
  const { joinDevice } = lazy.producer();
  return joinDevice(handle);
}

/**
 * Runs a program and records it with its descendants, as `halprof record` does. A program that fails
 * is a result. It rejects if the program cannot start, or if the sink fails.
 */
export async function recordProgram(options: RecordProgramOptions): Promise<ProgramResult> {
  return lazy.recordProgram().recordProgram(options);
}

/**
 * Asks a recorder in another process to start, stop or dump, as `halprof control` does. Resolves once
 * that is done, with the file concerned if there is one.
 */
export async function controlRecorder(
  action: ControlAction,
  options?: ControlOptions,
): Promise<string | null> {
  return lazy.control().controlRecorder(action, options);
}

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
