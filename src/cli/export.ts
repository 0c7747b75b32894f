import { FORMATS, TABLE_NAMES, type ExportFormat } from '../export/formats.js';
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

const NAMES = Object.keys(FORMATS) as ExportFormat[];

export const command = defineCommand({
  usage: 'FILE... --format FORMAT -o FILE|- [options]',
  details: ABOUT_FILES,
  flags: {
    format: { value: 'FORMAT', choices: NAMES, help: NAMES.join(', ') },
    output: {
      value: 'FILE',
      short: 'o',
      help: 'The file or folder to write; - is standard output',
    },
    table: {
      value: 'TABLE',
      choices: TABLE_NAMES,
      help: `With --format csv: ${TABLE_NAMES.join(', ')}`,
    },
    compress: { help: 'Compress each chunk, with --format halprof' },
    ...NAME_FLAGS,
    ...SELECTION_FLAGS,
  },
  async run(flags, files) {
    const { format, output: path } = flags;
    if (!format) throw invalid(`export needs --format: ${NAMES.join(', ')}`);
    if (!path) throw invalid('export needs -o FILE, or -o - for standard output');
    if (path === '-' && 'loadFolder' in FORMATS[format]) {
      throw invalid(`${format} is a folder of files: give its path with -o`);
    }
    const shown = path === '-' && process.stdout.isTTY;
    if (shown && !FORMATS[format].text) {
      throw invalid(`${format} is binary: write it to a file or a pipe, not to a terminal`);
    }
    const options = {
      ...selectionOf(flags),
      compress: flags.compress,
      table: flags.table,
      fullNames: flags['full-names'],
    };
    return withCapture(files, options, (capture) =>
      writeOutput(path, (output, onProgress) =>
        capture.export(format, output, shown ? options : { ...options, onProgress }),
      ),
    );
  },
});
