import { invalid } from '../base/errors.js';
import { defineCommand } from './command.js';
import {
  ABOUT_FILES,
  NAME_FLAGS,
  SELECTION_FLAGS,
  selectionOf,
  withCapture,
  writeOutput,
} from './reading.js';

export const command = defineCommand({
  usage: 'FILE... -o report.html [options]',
  details: ABOUT_FILES,
  flags: {
    output: { value: 'FILE', short: 'o', help: 'Where to write; - is standard output' },
    by: { choices: ['process', 'device'], help: 'Compare kernel time across processes or devices' },
    ...NAME_FLAGS,
    ...SELECTION_FLAGS,
  },
  async run(flags, files) {
    if (!flags.output) throw invalid('report needs -o FILE, or -o - for standard output');
    const [path, options] = [
      flags.output,
      { ...selectionOf(flags), by: flags.by, fullNames: flags['full-names'] },
    ];
    return withCapture(files, options, (capture) =>
      writeOutput(path, (output, onProgress) => capture.report(output, { ...options, onProgress })),
    );
  },
});
