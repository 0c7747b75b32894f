// What the commands that read captures share.
import { Writable } from 'node:stream';
import type { Capture } from '../api/capture.js';
import { isUnknownCompleteness, type Completeness } from '../model/problems.js';
import { openCapture } from '../api/functions.js';
import type { Selection } from '../model/selection.js';
import { outlineOf } from '../model/outline.js';
import type { Output } from '../export/output.js';
import { HalprofError, invalid } from '../base/errors.js';
import { printableLines } from '../report/printable.js';
import { type FlagValues } from './command.js';
import { complain, print, withProgress } from './streams.js';
import { durationNs, wholeNumber } from './values.js';

const MAX_LISTED = 16;

export const ABOUT_FILES =
  'A FILE is a .halprof, an .ireeprof, or a trace of PyTorch, rocprofv3, rocprof or rpd, gzipped\n' +
  'or not, or a folder of them; - is standard input. Several files merge into one view.';

export const SELECTION_FLAGS = {
  session: { value: 'ID', help: 'Only this session' },
  pid: { value: 'PID', help: 'Only this process' },
  rank: { value: 'N', help: 'Only the process of this rank' },
  device: { value: 'N', help: 'Only this device' },
  name: { value: 'GLOB', help: "Only kernels whose whole name or symbol matches, as '*gemm*'" },
  range: { value: 'GLOB', help: 'Only what was launched or called inside a range of this name' },
  step: { value: 'GLOB', help: 'Take ranges of this name as the steps, in place of those found' },
  from: { value: 'TIME', help: 'Only from this long after the start, as 250ms or 1.5s' },
  to: { value: 'TIME', help: 'Only until this long after the start' },
};

export const NAME_FLAGS = {
  'full-names': { help: "Show kernels' whole names, not short ones" },
};

export const selectionOf = (flags: FlagValues<typeof SELECTION_FLAGS>): Selection => ({
  session: wholeNumber('session', flags.session),
  pid: wholeNumber('pid', flags.pid),
  rank: wholeNumber('rank', flags.rank),
  device: wholeNumber('device', flags.device),
  name: flags.name,
  range: flags.range,
  step: flags.step,
  fromNs: durationNs('from', flags.from),
  toNs: durationNs('to', flags.to),
});

/**
 * Throws if the capture lacks what is selected, since an empty result would pass for a clean one.
 */
async function checkSelection(capture: Capture, selection: Selection): Promise<void> {
  const sessions = [...(await outlineOf(capture.source)).sessions.values()];
  const processes = sessions.flatMap((session) => [...session.processes.values()]);
  const present = {
    session: sessions.map(({ id }) => Number(id)),
    pid: processes.map(({ pid }) => pid),
    rank: processes.map(({ rank }) => rank),
    device: sessions.flatMap(({ devices }) => [...devices.keys()]),
  };
  for (const [key, values] of Object.entries(present)) {
    const wanted = selection[key as keyof typeof present];
    if (wanted === undefined || values.includes(wanted)) continue;
    const known = [...new Set(values)].flatMap((value) => value ?? []).sort((a, b) => a - b);
    const more = known.length > MAX_LISTED ? ` and ${known.length - MAX_LISTED} more` : '';
    const list =
      known.length > 0 ? `${key} ${known.slice(0, MAX_LISTED).join(', ')}${more}` : `no ${key}s`;
    const { files } = capture.source;
    const name = files.length === 1 ? files[0] : 'the capture';
    throw new HalprofError('NOT_FOUND', `there is no ${key} ${wanted}: ${name} has ${list}`);
  }
}

export async function withCapture<T>(
  files: string[],
  selection: Selection,
  use: (capture: Capture) => Promise<T>,
): Promise<T> {
  if (files.length === 0) throw invalid('name a capture file, or - for standard input');
  const capture = await openCapture(files);
  try {
    await checkSelection(capture, selection);
    return await use(capture);
  } finally {
    await capture.close();
  }
}

/** Runs `write` on the `-o` of a command, and warns if what it read was incomplete. */
export async function writeOutput(
  path: string,
  write: (output: Output, onProgress: (fraction: number) => void) => Promise<Completeness>,
): Promise<number> {
  let readerLeft = false;
  const standardOutput = new Writable({
    write(piece: Buffer, _encoding, done): void {
      print(process.stdout.isTTY ? printableLines(piece.toString()) : piece).then((written) => {
        readerLeft = !written;
        done(written ? null : new Error('the reader has gone'));
      }, done);
    },
  });
  try {
    const output = path === '-' ? standardOutput : path;
    const { problems } = await withProgress((onProgress) => write(output, onProgress));
    for (const problem of problems) {
      const prefix = isUnknownCompleteness(problem) ? '' : 'incomplete capture: ';
      complain(`${prefix}${problem.code}: ${problem.message}`);
    }
  } catch (error) {
    if (!readerLeft) throw error;
  }
  return 0;
}
