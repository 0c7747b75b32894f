import { addon } from '../record/native/addon.js';
import { CaptureFiles } from '../record/program/capture-files.js';
import { readInheritance, type Inheritance } from '../record/program/inheritance.js';
import { LaunchError } from '../record/program/program.js';
import type { Destination } from '../record/program/session-schedule.js';
import { SignalRelay } from '../record/program/signal-relay.js';
import { StandInLauncher } from '../record/program/stand-in-launcher.js';
import { recordCommand, recordListening } from '../record/program/supervise.js';
import { keepStderrBlocking } from './blocking-stderr.js';
import { defineCommand } from './command.js';
import { FLAGS, settingsFrom, type Settings } from './record-flags.js';
import { complain } from './streams.js';

/**
 * A recorder's garbage is mostly buffers, which V8 counts against a heap that is small. By default it
 * would collect all of that heap each second, on four threads. With a young generation that stays
 * small, the buffers go cheaply and soon. test/bench/soak.js protects this.
 */
const GC_FLAGS = '--semi-space-growth-factor=1 --no-parallel-scavenge --heap-growing-percent=200';

/** A shorter recording has no use for them, and is spared loading node:v8. */
const GC_FLAGS_AFTER_MS = 200;

async function run(
  command: string[],
  settings: Settings,
  files: Destination,
  inherited: Inheritance,
): Promise<number> {
  // Messages need standard error, and `-o /dev/fd/N` may need any other descriptor later.
  const keepAll = /^\/(dev|proc)\//.test(settings.output ?? '');
  const handedOver = inherited.descriptors.filter((fd) => fd !== 2 && !keepAll);
  const launcher = new StandInLauncher(command, inherited, handedOver);
  try {
    const { end, result, failure } = await recordCommand(settings, files, launcher);
    return end.status || Number(settings.strict && Boolean(failure ?? !result?.complete));
  } catch (error) {
    if (!(error instanceof LaunchError)) throw error;
    complain(error.message);
    return error.code === 'NOT_FOUND' ? 127 : 126;
  } finally {
    launcher.close();
  }
}

async function listen(
  settings: Settings,
  files: Destination,
  inherited: Inheritance,
): Promise<number> {
  const { stop } = new SignalRelay(inherited.ignoredSignals);
  const { result, failure, connected } = await recordListening(settings, files, stop);
  if (failure) return 2;
  return (settings.strict && !result?.complete) || (result && !connected) ? 1 : 0;
}

/** Adds the live analysis to `files`, if anything can ask for it, and starts to serve its metrics. */
async function monitored(
  files: CaptureFiles,
  settings: Settings,
): Promise<{ destination: Destination; server?: { close(): void } }> {
  // bin/halprof.js looks for the same three flags, and otherwise runs a bundle that lacks the rest.
  if (!(settings.metrics ?? settings.dumpAboveNs ?? settings.listen)) return { destination: files };
  const { MonitoredFiles } = await import('../integrations/live/monitored-files.js');
  const destination = new MonitoredFiles(files, settings);
  if (!settings.metrics) return { destination };
  const { PrometheusMetrics } = await import('../integrations/prometheus/metrics.js');
  const { serveMetrics } = await import('../integrations/prometheus/server.js');
  const metrics = new PrometheusMetrics();
  destination.monitor.listeners.push(metrics);
  const server = await serveMetrics(settings.metrics, () => metrics.text(destination.monitor));
  complain(`serving metrics at ${server.url}`);
  return { destination, server };
}

export const command = defineCommand({
  usage: '[options] [-- COMMAND...]',
  details:
    'It exits as the command does. With --listen and no command, it records until Ctrl-C.\n' +
    'Without -o, the capture is halprof-DATE-TIME.halprof. Later ones add -2, -3 and so on.',
  runsProgram: true,
  flags: FLAGS,
  async run(flags, operands) {
    keepStderrBlocking();
    const settings = settingsFrom(flags, operands.length > 0);
    addon().returnFreedMemory(); // Throws if this system cannot record.
    const inherited = readInheritance();
    const files = new CaptureFiles(settings);
    const { destination, server } = await monitored(files, settings);
    const setFlags = (): void => process.getBuiltinModule('node:v8').setFlagsFromString(GC_FLAGS);
    setTimeout(setFlags, GC_FLAGS_AFTER_MS).unref();
    let status = 2;
    try {
      status = await (operands.length > 0
        ? run(operands, settings, destination, inherited)
        : listen(settings, destination, inherited));
      return status;
    } finally {
      server?.close();
      if (files.stuck) addon().launch.exitNow(status);
    }
  },
});
