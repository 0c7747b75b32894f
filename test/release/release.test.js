// The promise of docs/stability.md, held against release 0.1.0 (commit c73919b). Its captures, its
// outputs and the programs written for it are frozen: a change that needs one edited is a break.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { before, describe, test } from 'node:test';
import { openCapture } from 'halprof';
import { includeDir } from 'halprof/paths';
import { root } from '../../scripts/tools.js';
import { parseCsv, summaryOf } from '../support/reading.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm } from '../support/rocm.js';
import { CAPTURES, COMMANDS, outputOf, OUTPUTS, recordsIn } from './outputs.js';
import { projectUsing } from './programs.js';

const released = (file) => fs.readFileSync(`${OUTPUTS}/${file}`, 'utf8');
const isObject = (value) => typeof value === 'object' && value !== null;

/** Wording may change, so only its presence is compared. */
const WORDING = /\.problems\.\d+\.message$|\.check\.failures\.\d+$/;

/** Where `actual` departs from `expected`. An object may have gained fields; a list has no more rows. */
function departures(expected, actual, at = '') {
  if (WORDING.test(at) && typeof actual === 'string' && actual) return [];
  if (!isObject(expected) || !isObject(actual) || expected.length !== actual.length) {
    const [was, is] = [expected, actual].map((value) => JSON.stringify(value));
    return was === is ? [] : [`${at} was ${was}, and is ${is}`];
  }
  return Object.keys(expected).flatMap((key) =>
    departures(expected[key], actual[key], `${at}.${key}`),
  );
}

test('a new field is no departure, and a changed, missing or added value is one', () => {
  const old = { rows: [{ a: 1, b: null }] };
  assert.deepEqual(departures(old, { rows: [{ a: 1, b: null, c: 2 }], d: 3 }), []);
  for (const rows of [[{ a: 2, b: null }], [{ a: 1 }], [], [...old.rows, {}], undefined])
    assert.equal(departures(old, { rows }).length, 1);
});

describe("the release's captures", { concurrency: 2 }, () => {
  for (const [file, [status, line]] of Object.entries(COMMANDS)) {
    test(`halprof ${line} gives what it gave`, async () => {
      const today = await outputOf(root, line);
      assert.equal(today.status, status, today.stderr);
      const parse = file.endsWith('.csv') ? parseCsv : JSON.parse;
      assert.deepEqual(departures(parse(released(file)), parse(today.stdout)), []);
      if (parse !== parseCsv) return;
      const [header] = released(file).split('\n');
      assert.ok(today.stdout.startsWith(header), 'new columns come last');
    });
  }

  for (const name of ['c', 'counters', 'timer']) {
    test(`${name}.halprof has the records that it had`, async () => {
      const today = await recordsIn(openCapture, `${CAPTURES}/${name}.halprof`);
      assert.deepEqual(departures(JSON.parse(released(`${name}.records.json`)), today), []);
    });
  }
});

describe('programs written for the release', () => {
  const project = projectUsing(root);

  describe("in TypeScript, which today's declarations accept", () => {
    before(() => project.compileTypeScript());

    test('halprof records what it recorded', async () => {
      project.runSdk();
      const timeless = ({ kernels, dispatches, copies, memory, ranges }) => ({
        dispatches,
        kernels: kernels.map(({ name, source, count, totalNs }) => [name, source, count, totalNs]),
        copies: copies.map(({ count, bytes }) => [count, bytes]),
        memory: memory.map(({ peakBytes, liveBytes }) => [peakBytes, liveBytes]),
        ranges: ranges.map(({ name, count, totalNs }) => [name, count, totalNs]),
      });
      const today = await summaryOf(`${project.cwd}/sdk.halprof`);
      assert.deepEqual(departures(timeless(JSON.parse(released('sdk.json'))), timeless(today)), []);
    });

    const gpu = requirement(() => [rocm('6.3.3'), codeObject()]);
    test('halprof/hip', gpu, () => project.runHip());
    test('halprof/onnxruntime', () => project.runOnnxRuntime());
  });

  /** Of the session and the clock, or made up by the library: ids may change. */
  const VARYING =
    /(Time|TimeBegin|TimeEnd|^start|^end)Ns$|^(event|range|parentRange|relationship|target|stream|thread|sample|executable|commandBuffer)Id$/;
  const PROGRAM_RECORDS =
    /-events$|^(command-operations|event-relationships|executable-functions)$/;
  const steady = (byType) => {
    const own = Object.entries(byType).filter(([type]) => PROGRAM_RECORDS.test(type));
    const text = JSON.stringify(Object.fromEntries(own), (key, value) =>
      VARYING.test(key) ? undefined : value,
    );
    return JSON.parse(text);
  };

  for (const [form, headers] of [
    ['binary', '.'],
    ['source', includeDir],
  ]) {
    test(`in C, in ${form} form, record what they recorded`, async () => {
      project.runC(headers, `${form}.halprof`);
      const today = await recordsIn(openCapture, `${project.cwd}/${form}.halprof`);
      assert.deepEqual(departures(steady(JSON.parse(released('c.records.json'))), today), []);
    });
  }
});
