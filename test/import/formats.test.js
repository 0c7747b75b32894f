// One program's trace in each of the other tools' formats gives the same answers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import {
  BOOT_NS,
  EPOCH_NS,
  GEMM,
  GPU,
  PEER_WRITERS,
  peerProgram,
  PID,
  saved,
  SHAPES,
} from '../support/peer-traces.js';
import { codesOf, csvRowsOf, halprof, summaryOf, withCapture } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

const pick = (rows, ...keys) => rows.map((row) => keys.map((key) => row[key]));
const KERNELS = [
  [GEMM, 'dispatch', 3, 210_003],
  ['add', 'dispatch', 3, 5997],
];
const kernelsOf = ({ kernels }) => pick(kernels, 'name', 'source', 'count', 'totalNs');

/** What a format has no place for. */
const LACKS = {
  'pytorch-json': ['counters'],
  'rocprofv3-csv': ['bytes'],
  'rocprof-csv': ['host', 'memory'],
  rpd: ['memory'],
};

for (const [format, write] of Object.entries(PEER_WRITERS)) {
  describe(format, async () => {
    const file = write(peerProgram());
    const summary = await summaryOf(file);
    const testIfItHas = (what, ...rest) => LACKS[format]?.includes(what) || test(...rest);

    test('its kernels are exact, and its completeness is unknown', async () => {
      assert.deepEqual(kernelsOf(summary), KERNELS);
      assert.deepEqual(pick(summary.devices, 'device', 'busyNs'), [[GPU, 216_000]]);
      assert.deepEqual([summary.complete, summary.dispatches.submitted], [false, null]);
      assert.deepEqual(codesOf(summary), ['COMPLETENESS_UNKNOWN']);
      assert.match(summary.problems[0].message, /completeness is unknown$/);
      assert.deepEqual(pick(summary.sessions, 'format'), [[format]]);
      const [first] = await csvRowsOf(file);
      const startNs = BOOT_NS + 20_007n + (format === 'pytorch-json' ? EPOCH_NS : 0n);
      assert.deepEqual(pick([first], 'start_ns', 'pid'), [[`${startNs}`, `${PID}`]]);
      const grid = format === 'rocprof-csv' ? [8, 1, 1] : [4, 2, 1];
      assert.deepEqual(pick(summary.kernels[0].shapes, 'grid', 'workgroup'), [[grid, [64, 1, 1]]]);
    });

    testIfItHas('host', 'kernels have their streams, ranges and steps', async () => {
      const rows = await csvRowsOf(file);
      assert.deepEqual(pick(rows.slice(2, 4), 'stream', 'range_path'), [
        ['0', 'ProfilerStep#1/aten::mm'],
        ['7', 'ProfilerStep#1'],
      ]);
      assert.equal(summary.steps.count, 3);
      const ranges = await csvRowsOf(file, { table: 'ranges' });
      const operators = ranges.filter(({ role }) => role === 'operator');
      assert.deepEqual(pick(operators, 'name', 'shapes'), Array(3).fill(['aten::mm', SHAPES]));
    });

    testIfItHas('host', 'calls and copies arrive, and explain the idle time', async () => {
      assert.deepEqual(pick(summary.calls, 'name', 'count', 'totalNs'), [
        ['hipMemcpy', 3, 1_200_000],
        ['hipLaunchKernel', 6, 24_018],
      ]);
      const sized = !LACKS[format]?.includes('bytes');
      assert.deepEqual(pick(summary.copies, 'device', 'direction', 'totalNs', 'bytes', 'unsized'), [
        [GPU, 'device-to-host', 15_003, ...(sized ? [3 * 4096, 0] : [0, 3])],
      ]);
      const calls = await csvRowsOf(file, { table: 'calls' });
      assert.equal(calls.find(({ name }) => name === 'hipMemcpy').bytes, sized ? '4096' : '');
      const causes = new Set(summary.idle.map(({ cause }) => cause));
      assert.ok(['queued', 'copy', 'after-wait'].every((cause) => causes.has(cause)));
      assert.ok(!causes.has('unknown'));
    });

    testIfItHas('memory', 'each free is paired with its allocation', () => {
      const keys = ['device', 'allocations', 'frees', 'peakBytes', 'liveBytes'];
      assert.deepEqual(pick(summary.memory, ...keys), [[GPU, 3, 3, 1 << 20, 0]]);
    });

    testIfItHas('counters', 'counters are summed for each dispatch', async () => {
      assert.deepEqual(pick(summary.counters, 'name', 'kernel', 'samples', 'total'), [
        ['SQ_WAVES', GEMM, 3, 24],
        ['SQ_WAVES', 'add', 3, 9],
      ]);
      assert.equal(pick(await csvRowsOf(file), 'SQ_WAVES').join(), '8,3,8,3,8,3');
      if (LACKS[format]?.includes('host')) return;
      const { counters } = await summaryOf(file, { range: 'aten::mm' });
      assert.deepEqual(pick(counters, 'kernel', 'total'), [[GEMM, 24]]);
    });

    test('diff passes it against itself, and fails a slower run', () =>
      withCapture(file, async (before) => {
        assert.deepEqual((await before.diff(before, { failAbove: 5 })).check.failures, []);
        const slower = write(peerProgram({ gemmNs: 140_002 }));
        const { check } = await withCapture(slower, (after) =>
          before.diff(after, { failAbove: 5 }),
        );
        assert.match(check.failures.join(), /gemm/);
      }));

    test('it makes a report, and every export', () =>
      withCapture(file, async (capture) => {
        const page = scratchPath('report.html');
        await capture.report(page);
        assert.match(fs.readFileSync(page, 'utf8'), /Completeness unknown[^]*gemm/);
        for (const output of ['perfetto', 'ireeperf-jsonl', 'ireeprof', 'halprof']) {
          const made = scratchPath(output);
          await capture.export(output, made);
          if (!output.endsWith('prof')) assert.ok(fs.readFileSync(made).includes('gemm'), output);
          else assert.deepEqual(kernelsOf(await summaryOf(made)), KERNELS, output);
          if (output === 'halprof')
            assert.deepEqual(codesOf(await summaryOf(made)), ['COMPLETENESS_UNKNOWN']);
        }
      }));

    test('it is known by its content, also gzipped', async () => {
      const one = format === 'rocprofv3-csv' ? `${file}/host/${PID}_kernel_trace.csv` : file;
      const renamed = saved('trace.bin', gzipSync(fs.readFileSync(one)));
      assert.deepEqual(kernelsOf(await summaryOf(renamed)), KERNELS);
    });
  });
}

test('the command line reads a trace from a pipe, and does not call it incomplete', () => {
  const input = fs.readFileSync(PEER_WRITERS.rocpd(peerProgram()));
  const { status, stdout } = halprof(['summary', '-', '--strict'], { input });
  assert.match(stdout, /^Whether the capture is complete is unknown\n[^]*210 µs .* gemm/);
  assert.equal(status, 1);
});
