// Traces that were cut short or damaged, and files that are none.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import {
  csvOf,
  databaseOf,
  PEER_WRITERS,
  peerProgram,
  pytorchEvents,
  pytorchJson,
  rocprofv3Json,
  rocprofv3Tables,
  saved,
  savedFolder,
} from '../support/peer-traces.js';
import { seededRandom } from '../support/random.js';
import { codesOf, summaryOf } from '../support/reading.js';

const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);
const program = peerProgram({ steps: 40 });
const random = seededRandom(16);
const below = (limit) => Math.floor(random() * limit);

/** The kernels of a trace that must say that it is cut. None may have lost digits. */
async function wholeKernels(bytes) {
  const summary = await summaryOf(saved('cut', bytes));
  assert.equal(codesOf(summary)[0], 'FILE_TRUNCATED');
  for (const { name, count, totalNs } of summary.kernels)
    assert.equal(totalNs, count * (name === 'add' ? 1999 : 70_001));
  return sum(summary.kernels, 'count');
}

// Each text, and what ends one of its kernels.
const TEXTS = {
  "PyTorch's JSON": [pytorchJson(pytorchEvents(program)), /"Dispatch Kernel"\}\}/g],
  "rocprofv3's JSON": [rocprofv3Json(program), /"value":[27]\}\]\}/g],
  'a CSV': [csvOf(rocprofv3Tables(program).counter_collection), /,\d{16},\d{16}/g],
};

for (const [what, [text, ending]] of Object.entries(TEXTS)) {
  test(`${what} that is cut gives every whole kernel`, async () => {
    const ends = [...text.matchAll(ending)].map((match) => match.index + match[0].length);
    assert.equal(ends.length, 80);
    const cuts = Array.from({ length: 8 }, () => ends[0] + below(ends[79] - ends[0]));
    for (const cut of [...cuts, ends[5] - 1, ends[5] - 3, ends[5] + 4]) {
      // A table that ends with a row cannot be told from a whole one.
      if (what === 'a CSV' && (ends.includes(cut) || ends.includes(cut - 1))) continue;
      assert.equal(
        await wholeKernels(text.slice(0, cut)),
        ends.filter((end) => end <= cut).length,
        `at ${cut}`,
      );
    }
    const gzipped = gzipSync(text);
    assert.equal(await wholeKernels(gzipped.subarray(0, -4)), 80);
    assert.ok((await wholeKernels(gzipped.subarray(0, gzipped.length >> 2))) < 80);
  });
}

test('a database that is cut gives the rows before the cut', async () => {
  const bytes = fs.readFileSync(PEER_WRITERS.rocpd(peerProgram({ steps: 120 })));
  const count = await wholeKernels(bytes.subarray(0, -4096));
  assert.ok(count > 0 && count < 240, `${count}`);
  await assert.rejects(wholeKernels(bytes.subarray(0, 200)), /cut short/);
});

test("a rank's file that is cut in its header is not passed over", async () => {
  const [text] = TEXTS["PyTorch's JSON"];
  const summary = await summaryOf(savedFolder({ '0.json': text, '1.json': text.slice(0, 40) }));
  assert.match(summary.problems[0].message, /1\.json is cut short/);
});

test('reading goes on after a damaged event or row, and says so', async () => {
  const damaged = [
    TEXTS["PyTorch's JSON"][0].replace('"name":"add"', '"name":"a"dd"'),
    TEXTS['a CSV'][0].replace(',"add",', ',"add",1,2,'),
  ];
  for (const text of damaged) {
    const summary = await summaryOf(saved('damaged', text));
    assert.equal(codesOf(summary)[0], 'FILE_DAMAGED');
    assert.equal(sum(summary.kernels, 'count'), 79);
  }
});

test('with any bytes changed, a trace gives a summary or a clear error', async () => {
  const small = peerProgram({ steps: 2 });
  for (const [format, write] of Object.entries(PEER_WRITERS)) {
    const whole =
      format === 'rocprofv3-csv'
        ? csvOf(rocprofv3Tables(small).kernel_trace)
        : fs.readFileSync(write(small));
    for (let round = 0; round < 15; round++) {
      const bytes = Buffer.from(whole);
      const used = [...bytes.keys()].filter((at) => bytes[at] !== 0);
      for (let i = 0; i < 6; i++) bytes.write('09-e."{],\0'[below(10)], used[below(used.length)]);
      await summaryOf(saved('changed', bytes)).catch((error) => {
        assert.equal(error.name, 'HalprofError', `${format} ${round}: ${error.stack}`);
      });
    }
  }
});

test('what is no trace is refused with the list of formats, and what it is', async () => {
  const known =
    /PyTorch.*rocprofv3 \(CSV, JSON or rocpd SQLite\).*rocprof \(CSV\).*rpd.*\.halprof.*\.ireeprof/;
  const legacy =
    '{"traceEvents":[{},{"ph":"X","name":"k","pid":"1","ts":"6","dur":"9","args":{"BeginNs":"6001"}}]}';
  for (const [content, cause] of [
    ['name,time\nadd,5\n', /it is text with no header/],
    ['{"nodes": []}', /it is JSON$/],
    [legacy, /give the results\.csv/],
    [databaseOf({ KERN: [{ id: 1 }] }), /give its results\.csv/],
    [databaseOf({ users: [{ id: 1 }] }), /SQLite database with other tables/],
  ]) {
    const { message } = await summaryOf(saved('other', content)).then(
      assert.fail,
      (error) => error,
    );
    assert.match(message, known);
    assert.match(message, cause);
  }
  const totals = saved('results.stats.csv', '"Name","Calls","TotalDurationNs"\n"add",3,5997\n');
  await assert.rejects(summaryOf(totals), /holds totals.* give the run's folder/);
});
