// IREE's side of the tests, where it is at hand: its sample bundles, and its own tool.
import fs from 'node:fs';
import path from 'node:path';
import { root, run } from '../../scripts/tools.js';
import { withFiles } from './read-items.js';

export const SAMPLES = path.join(root, '../shared/ireeprof');
export const noSamples = !fs.existsSync(SAMPLES) && "IREE's sample bundles are not here";
export const sampleNames = noSamples ? [] : fs.readdirSync(SAMPLES).filter((n) => !n.includes('.'));
export const sample = (name, file = 'capture.ireeprof') =>
  fs.readFileSync(path.join(SAMPLES, name, file));

const program = process.env.IREE_PROFILE;
export const noIreeProfile = !program && 'IREE_PROFILE does not name an iree-profile program';

/** What `iree-profile` prints for these bytes. It throws if the tool fails. */
export const ireeProfile = (bytes, ...args) =>
  withFiles(bytes, ([file]) => run(program, [...args, file]));

/** The rows of `ireeperf-jsonl`. Integers of sixteen digits or more become strings. */
export const rowsOf = (text) =>
  String(text)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line.replace(/(?<=[:,[])-?\d{16,}(?=[,}\]])/g, '"$&"')));
