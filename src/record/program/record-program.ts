import { invalid } from '../../base/errors.js';
import type { SessionResult } from '../../model/problems.js';
import { checkOptions } from '../../options/check.js';
import { checkCallback, wrongValue } from '../../options/values.js';
import type { ProfilingOptions } from '../session/options.js';
import { checkSink } from '../sinks/check-sink.js';
import type { Sink } from '../sinks/sink.js';
import { ChildLauncher, type ChildOptions } from './child-launcher.js';
import { signalName } from './program.js';
import { DEFAULT_FAMILIES, recordCommand, withMeasurements } from './supervise.js';

export interface RecordProgramOptions extends ChildOptions, Omit<ProfilingOptions, 'lightweight'> {
  sink: Sink;
  /** False leaves `LD_PRELOAD` alone, and does without ROCTx ranges. */
  preload?: boolean | undefined;
  /** Start recording this long after the program. */
  delayMs?: number | undefined;
  /** End the session after this long. The program runs on. */
  durationMs?: number | undefined;
  /** The path of a socket at which to accept `halprof control`, and programs started elsewhere. */
  listen?: string | undefined;
}

/** The session's result, and how the program ended. Several sessions are added up. */
export interface ProgramResult extends SessionResult {
  /** The program's exit status as a shell gives it: 128 + n if signal n killed it. */
  exitCode: number;
  /** The signal that killed it, such as `SIGSEGV`. */
  signal: string | null;
  /** What it wrote there, if `stdio` made that a pipe. */
  stdout?: string;
  stderr?: string;
}

export async function recordProgram(options: RecordProgramOptions): Promise<ProgramResult> {
  checkOptions('recordProgram', 'RecordProgramOptions', options);
  const { command, env, cwd, stdio, signal, preload, delayMs, durationMs, listen, ...rest } =
    options;
  const {
    sink,
    families = withMeasurements(DEFAULT_FAMILIES, rest),
    onError = () => {},
    ...others
  } = rest;
  checkSink('recordProgram: sink', sink);
  checkCallback('recordProgram: onError', onError);
  if (signal !== undefined && !(signal instanceof AbortSignal))
    throw wrongValue('recordProgram: signal', 'an AbortSignal', signal);
  for (const stream of typeof stdio === 'object' ? stdio : []) {
    // A socket keeps its descriptor in `_handle`.
    const { fd, _handle } = Object(stream) as { fd?: unknown; _handle?: unknown };
    if (stream && typeof stream === 'object' && typeof fd !== 'number' && !_handle)
      throw wrongValue('recordProgram: a stream in stdio', 'open on a descriptor', stream);
  }
  if (families.length === 0) throw invalid('recordProgram: families must name something to record');

  const launcher = new ChildLauncher({ command: [...command], env, cwd, stdio, signal });
  const session = { ...others, families, onError };
  const settings = { session, preload, delayMs, durationMs, listen, notify: () => {} };
  let recording, output;
  try {
    recording = await recordCommand(settings, { nextSink: () => sink }, launcher);
  } finally {
    output = await launcher.close();
  }
  const { end, failure } = recording;
  const killer = end.signal ? signalName(end.signal) : null;
  const result = recording.result && {
    ...recording.result,
    exitCode: end.status,
    signal: killer,
    ...output,
  };
  if (failure) throw Object.assign(failure, { result });
  return result as ProgramResult;
}
