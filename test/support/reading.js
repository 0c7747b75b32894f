// Reads captures as users do, for tests.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { openCapture } from 'halprof';
import { root } from '../../scripts/tools.js';
import { validDiff, validSummary } from './schemas.js';
import { scratchPath } from './scratch.js';

export const HALPROF = path.join(root, 'bin/halprof.js');

/** Runs the command line. Returns `{ status, stdout, stderr }`. */
export const halprof = (args, options = {}) =>
  spawnSync(process.execPath, [HALPROF, ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    ...options,
  });

/** `inputs` are paths or `CaptureBuilder`s. */
export async function withCapture(inputs, use) {
  const capture = await openCapture([inputs].flat().map((input) => input.write?.() ?? input));
  try {
    return await use(capture);
  } finally {
    await capture.close();
  }
}

/** The summary, checked against its schema. */
export const summaryOf = (inputs, options) =>
  withCapture(inputs, async (capture) => validSummary(await capture.summary(options)));

/** The diff, checked against its schema. */
export const diffOf = (before, after, options) =>
  withCapture(before, (first) =>
    withCapture(after, async (second) => validDiff(await first.diff(second, options))),
  );

export const codesOf = ({ problems }) => problems.map(({ code }) => code);

/** RFC 4180, as an object for each row. */
export function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^",\n]*))(,|\n)/gy)) {
    rows.at(-1).push(bare ?? quoted.replaceAll('""', '"'));
    if (end === '\n') rows.push([]);
  }
  const [names, ...body] = rows.slice(0, -1);
  return body.map((row) => Object.fromEntries(row.map((cell, i) => [names[i], cell])));
}

export async function csvRowsOf(inputs, options) {
  const output = scratchPath('rows.csv');
  await withCapture(inputs, (capture) => capture.export('csv', output, options));
  return parseCsv(fs.readFileSync(output, 'utf8'));
}
