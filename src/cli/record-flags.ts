import { invalid } from '../base/errors.js';
import { unknownChoice } from '../base/near-miss.js';
import { FAMILY } from '../format/generated/layouts.js';
import type { MonitorSettings } from '../integrations/live/monitored-files.js';
import type { MetricsAddress } from '../integrations/prometheus/server.js';
import type { Family } from '../record/recorder/gate.js';
import type { FileSettings } from '../record/program/capture-files.js';
import type { RecordSettings } from '../record/program/session-schedule.js';
import { DEFAULT_FAMILIES, withMeasurements } from '../record/program/supervise.js';
import { type FlagValues } from './command.js';
import { complain } from './streams.js';
import { address, counterList, durationNs, wholeNumber } from './values.js';

/** A timer of Node's cannot wait much longer. */
const MAX_TIME_MS = 24 * 24 * 3600_000;
const MAX_BUFFER_MIB = 1 << 20;

export const FLAGS = {
  output: {
    short: 'o',
    value: 'FILE',
    help: 'Write the capture here; it may hold {rank}, {host}, {pid} and {time}',
  },
  families: { value: 'LIST', help: `What to record; by default ${DEFAULT_FAMILIES.join(',')}` },
  filter: { value: 'GLOB', help: 'Record only kernels whose raw or demangled name matches' },
  counters: {
    value: 'LIST',
    help: 'Collect these hardware counters or metrics; see `halprof counters`',
  },
  'counter-mode': {
    choices: ['dispatch', 'interval'],
    help: 'Count each kernel alone (the default), or the undisturbed GPU every 10 ms',
  },
  'trace-kernel': { value: 'GLOB', help: 'Take a thread trace of each kernel that matches' },
  strict: { help: 'Exit with 1 if the command succeeds and a capture is incomplete' },
  compress: { help: 'Compress the capture, which is the default' },
  'no-compress': { help: 'Write records as they are, which takes some 15 times the space' },
  rotate: { value: 'MIB', help: 'Start a new file at this size; each reads alone' },
  'max-files': { value: 'N', help: 'Delete the oldest parts, dumps or captures beyond this many' },
  buffer: { value: 'MIB', help: 'Memory for records that wait to be written; 128 by default' },
  delay: { value: 'TIME', help: 'Start recording after this long, such as 90s or 5m' },
  duration: { value: 'TIME', help: 'Finish each capture after this long; the command runs on' },
  listen: { value: 'PATH', help: 'Accept `halprof control` and other programs on this socket' },
  paused: { help: 'With --listen: record nothing until `halprof control PATH start`' },
  'flight-recorder': {
    value: 'MIB',
    help: 'Keep the newest MIB in memory; write them on request, or if the command fails',
  },
  'dump-above': {
    value: 'TIME',
    help: 'Write the flight recorder when a step takes longer than this',
  },
  metrics: {
    value: '[HOST:]PORT',
    help: 'Serve Prometheus metrics; on 127.0.0.1 unless HOST is given',
  },
  step: { value: 'GLOB', help: 'The ranges that are steps, for --dump-above, --metrics and top' },
  'no-stacks': { help: 'Take no call stacks, so that leaks and waits have no site' },
  'no-preload': {
    help: 'Leave LD_PRELOAD alone, and do without ROCTx ranges, and perhaps HIP calls',
  },
} as const;

export type Settings = RecordSettings &
  FileSettings &
  MonitorSettings & { strict: boolean; metrics?: MetricsAddress };

function familiesIn(list: string | undefined): Family[] {
  return (list?.split(',') ?? DEFAULT_FAMILIES).map((name) => {
    if (Object.hasOwn(FAMILY, name)) return name as Family;
    throw invalid(unknownChoice('family', name, Object.keys(FAMILY)));
  });
}

function timeMs(flag: string, text: string | undefined): number | undefined {
  const ns = durationNs(flag, text);
  if (ns === undefined) return undefined;
  if (ns / 1e6 > MAX_TIME_MS) throw invalid(`--${flag} can be 24 days at most, not '${text}'`);
  return ns / 1e6;
}

export function settingsFrom(flags: FlagValues<typeof FLAGS>, hasCommand: boolean): Settings {
  const { output, filter, listen, step } = flags;
  const dumpAboveNs = durationNs('dump-above', flags['dump-above']);
  const flightMib = wholeNumber('flight-recorder', flags['flight-recorder']);
  const bufferMib = wholeNumber('buffer', flags.buffer);
  const rotateMib = wholeNumber('rotate', flags.rotate);
  const maxFiles = wholeNumber('max-files', flags['max-files']);
  const durationMs = timeMs('duration', flags.duration);
  const families = familiesIn(flags.families);
  const refusals: [unknown, string][] = [
    [!hasCommand && !listen, 'record needs a command, as in `record -- ./app`, or --listen PATH'],
    [output === '' || output === '-', '-o needs a file: standard output belongs to the command'],
    [listen === '', '--listen needs the path of a socket'],
    [flags.paused && !listen, '--paused needs --listen PATH, through which recording is started'],
    [flags.paused && flags.delay, '--paused and --delay both say when to start: choose one'],
    [flags['counter-mode'] && !flags.counters, '--counter-mode needs --counters LIST'],
    [families.includes('counters') && !flags.counters, 'the counters family needs --counters LIST'],
    [
      families.includes('executable-traces') && !flags['trace-kernel'] && !filter,
      'the executable-traces family needs --trace-kernel GLOB',
    ],
    [flags['trace-kernel'] === '', '--trace-kernel needs a glob for the names of kernels'],
    [
      flags['trace-kernel'] && flags['counter-mode'] === 'interval',
      '--trace-kernel disturbs the program, so it cannot go with --counter-mode interval',
    ],
    [durationMs === 0, '--duration must be more than 0'],
    [
      bufferMib === 0 || Number(bufferMib) > MAX_BUFFER_MIB,
      `--buffer must be 1 to ${MAX_BUFFER_MIB} MiB`,
    ],
    [flightMib === 0, '--flight-recorder needs at least 1 MiB'],
    [flags.compress && flags['no-compress'], '--compress and --no-compress disagree: choose one'],
    [rotateMib === 0, '--rotate needs at least 1 MiB'],
    [
      rotateMib && flightMib,
      '--rotate writes everything, and --flight-recorder only dumps: choose one',
    ],
    [dumpAboveNs === 0, '--dump-above must be more than 0'],
    [dumpAboveNs && !flightMib, '--dump-above needs --flight-recorder MIB, which is what it dumps'],
    [
      step !== undefined && !(dumpAboveNs ?? flags.metrics ?? listen),
      '--step is for --dump-above, --metrics or --listen: for a file, give it to summary',
    ],
    [maxFiles === 0, '--max-files must be at least 1'],
    [
      maxFiles && !(rotateMib ?? flightMib ?? listen),
      '--max-files bounds nothing without --rotate, --flight-recorder or --listen',
    ],
  ];
  for (const [applies, message] of refusals) if (applies) throw invalid(message);
  const counters = counterList(flags.counters);
  const measurements = {
    counterSets: counters && [{ counters }],
    counterMode: flags['counter-mode'],
    traceKernel: flags['trace-kernel'],
  };
  return {
    session: {
      ...measurements,
      families: withMeasurements(families, measurements),
      stacks: !flags['no-stacks'],
      filter: { function: filter },
      maxBufferBytes: bufferMib && bufferMib * 2 ** 20,
    },
    delayMs: timeMs('delay', flags.delay),
    durationMs,
    listen,
    paused: flags.paused,
    preload: !flags['no-preload'],
    startsOnFullDisk: true,
    output,
    compress: !flags['no-compress'],
    rotateBytes: rotateMib && rotateMib * 2 ** 20,
    maxFiles,
    step,
    dumpAboveNs,
    metrics: address('metrics', flags.metrics),
    flightBytes: flightMib && flightMib * 2 ** 20,
    strict: Boolean(flags.strict),
    notify: complain,
  };
}
