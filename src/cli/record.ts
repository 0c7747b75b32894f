import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { wrapError } from '../format/errors.js';
import type { Family } from '../recorder/gate.js';
import { openDevice } from '../session/open-device.js';
import { fileSink } from '../sinks/file.js';
import { defineCommand, usageError } from './command.js';
import { complain } from './streams.js';

const DEFAULT_FAMILIES: Family[] = [
  'dispatch-events',
  'device-queue-events',
  'queue-events',
  'memory-events',
  'host-execution',
  'executable-metadata',
];

export const command = defineCommand({
  usage: '[options] -- COMMAND...',
  runsProgram: true,
  flags: {
    output: { short: 'o', value: 'FILE', help: 'Write the capture here, replacing what is there' },
    families: { value: 'LIST', help: `What to record; by default ${DEFAULT_FAMILIES.join(',')}` },
    filter: { value: 'GLOB', help: 'Record only kernels whose raw or demangled name matches' },
    strict: { help: 'Exit with 1 if the command succeeds and the capture is incomplete' },
  },
  async run(flags, [program, ...args]) {
    if (!program) throw usageError('record needs a command: halprof record -- COMMAND...');
    const file = flags.output ?? `halprof-${process.pid}.halprof`;
    const device = await openDevice();
    try {
      const session = await device.beginProfiling({
        families: (flags.families?.split(',') as Family[] | undefined) ?? DEFAULT_FAMILIES,
        filter: { function: flags.filter },
        sink: fileSink(file, { overwrite: true }),
      });
      const child = spawn(program, args, {
        stdio: 'inherit',
        env: { ...process.env, ...device.childEnv() },
      });
      const [code, signal] = (await once(child, 'exit').catch((error) => {
        throw wrapError(`running ${program}`, error);
      })) as [number | null, NodeJS.Signals];
      const result = await session.end();
      for (const problem of result.problems) complain(`${problem.code}: ${problem.message}`);
      const status = code ?? 128 + constants.signals[signal];
      return status === 0 && flags.strict && !result.complete ? 1 : status;
    } finally {
      await device.close();
    }
  },
});
