import { invalid } from '../base/errors.js';
import { diffText } from '../report/diff-text.js';
import { defineCommand } from './command.js';
import { NAME_FLAGS, SELECTION_FLAGS, selectionOf, withCapture } from './reading.js';
import { outputWidth, print, printJson, withProgress } from './streams.js';
import { percentage, wholeNumber } from './values.js';

const DEFAULT_ROWS = 30;

export const command = defineCommand({
  usage: 'BEFORE AFTER [options]',
  details:
    'Kernels are compared shape for shape, and time per step where both captures have steps.\n' +
    '--fail-above fails when the lower bound of a change exceeds PERCENT: for step latency, for\n' +
    'total kernel time, or for the median of a kernel or a shape with 1% of it or more.\n' +
    'An incomplete capture, or no kernel in common, fails too.',
  flags: {
    json: { help: 'Print JSON, as schemas/diff.json describes' },
    'fail-above': { value: 'PERCENT', help: 'Exit with 1 on a proven slowdown of more than this' },
    top: { value: 'N', help: `Show at most this many rows of each table (${DEFAULT_ROWS})` },
    ...NAME_FLAGS,
    ...SELECTION_FLAGS,
  },
  async run(flags, files) {
    if (files.length !== 2) {
      throw invalid(`diff compares two captures, BEFORE and AFTER, not ${files.length}`);
    }
    if (files.every((file) => file === '-')) throw invalid('standard input can be read once');
    const top = wholeNumber('top', flags.top) ?? DEFAULT_ROWS;
    const failAbove = percentage('fail-above', flags['fail-above']);
    const options = { ...selectionOf(flags), failAbove };
    const diff = await withCapture([files[0]], options, (before) =>
      withCapture([files[1]], options, (after) =>
        withProgress((onProgress) => before.diff(after, { ...options, onProgress })),
      ),
    );
    const names = { fullNames: flags['full-names'] };
    await (flags.json ? printJson(diff) : print(diffText(diff, outputWidth(), top, names)));
    return diff.check?.passed === false ? 1 : 0;
  },
});
