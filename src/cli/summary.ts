import { summaryText } from '../report/summary-text.js';
import { defineCommand } from './command.js';
import { ABOUT_FILES, NAME_FLAGS, SELECTION_FLAGS, selectionOf, withCapture } from './reading.js';
import { complain, outputWidth, print, printJson, withProgress } from './streams.js';
import { wholeNumber } from './values.js';

export const command = defineCommand({
  usage: 'FILE... [options]',
  details: ABOUT_FILES,
  flags: {
    json: { help: 'Print JSON, as schemas/summary.json describes' },
    strict: { help: 'Exit with 1 if the capture is incomplete' },
    by: { choices: ['process', 'device'], help: 'Compare kernel time across processes or devices' },
    top: { value: 'N', help: 'Show at most this many rows of each table' },
    ...NAME_FLAGS,
    ...SELECTION_FLAGS,
  },
  async run(flags, files) {
    const [selection, top] = [selectionOf(flags), wholeNumber('top', flags.top)];
    const summary = await withCapture(files, selection, (capture) =>
      withProgress((onProgress) => capture.summary({ ...selection, by: flags.by, onProgress })),
    );
    const names = { fullNames: flags['full-names'] };
    await (flags.json
      ? printJson(summary)
      : print(summaryText(summary, outputWidth(), top, names)));
    if (summary.kernels.length === 0 && Object.values(selection).some((v) => v !== undefined)) {
      const hint = ": --name must match a kernel's whole name, which --full-names shows";
      complain(`no kernel matches the selection${selection.name === undefined ? '' : hint}`);
    }
    return flags.strict && !summary.complete ? 1 : 0;
  },
});
