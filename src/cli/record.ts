import path from 'node:path';
import { addon } from '../record/native/addon.js';
import type { Device } from '../record/session/device.js';
import { toolVariables } from '../record/session/endpoint.js';
import { openDevice } from '../api/open-device.js';
import { preloadVariables } from '../record/session/preload.js';
import { defineCommand } from './command.js';
import { keepStderrBlocking } from './blocking-stderr.js';
import { FileNames } from '../record/program/file-names.js';
import { rawOperands, readInheritance } from '../record/program/inheritance.js';
import type { RecordSettings } from '../record/program/settings.js';
import { FLAGS, settingsFrom } from './record-flags.js';
import { recordCommand, recordOthers } from '../record/program/supervise.js';
import { Windows } from '../record/program/windows.js';
import { Witness } from '../record/program/witness.js';

/** With `--listen` programs get that socket, at which they also find a later recorder. */
function variablesFor(device: Device, { listen, preload }: RecordSettings): Record<string, string> {
  return {
    HALPROF_ENDPOINT: listen ? path.resolve(listen) : device.endpoint.path,
    HALPROF_EXCUSES: device.excuses.sharedFolder,
    ...toolVariables(process.env),
    ...(preload ? preloadVariables(process.env) : {}),
  };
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
    addon(); // It says so if this system cannot record.
    const inherited = readInheritance();
    const names = new FileNames(settings.output, settings.notify);
    const witness = operands.length > 0 ? new Witness() : undefined;
    // Neither signals nor the collector keep Node running.
    const alive = setInterval(() => {}, 1 << 30);
    let device: Device | undefined;
    let windows: Windows | undefined;
    let status = 2;
    try {
      device = await openDevice();
      windows = new Windows(device, settings, names);
      if (settings.listen) await device.listen(settings.listen);
      const variables = variablesFor(device, settings);
      const recording = { device, windows, settings, inherited, variables };
      status = await (witness
        ? recordCommand(recording, rawOperands(operands), witness)
        : recordOthers(recording));
      return status;
    } finally {
      clearInterval(alive);
      witness?.close();
      await device?.close();
      if (windows?.stuck) addon().launch.exitNow(status);
    }
  },
});
