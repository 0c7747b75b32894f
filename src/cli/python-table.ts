// The command behind Python's `halprof.table`.
import { TABLE_NAMES } from '../export/formats.js';
import { runExporter, writePieces } from '../export/output.js';
import { exportPythonTable } from '../export/python-table.js';
import { defineCommand } from './command.js';
import { SELECTION_FLAGS, selectionOf, withCapture, writeOutput } from './reading.js';

export const command = defineCommand({
  usage: 'FILE... [options]',
  flags: { table: { choices: TABLE_NAMES, help: 'Which table to print' }, ...SELECTION_FLAGS },
  run(flags, files) {
    const options = { ...selectionOf(flags), table: flags.table };
    return withCapture(files, options, ({ source }) =>
      writeOutput('-', (output) =>
        runExporter(exportPythonTable(source, options), (pieces) => writePieces(pieces, output)),
      ),
    );
  },
});
