/* global document */
// What is derived from counters and code objects, and where it is shown.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { occupancyOf } from '../../dist/analysis/counters/resources.js';
import { ARCHITECTURES, slotsOf } from '../../dist/model/counters/catalogue.js';
import { countersFor, packSets } from '../../dist/model/counters/counter-sets.js';
import { chromium, withPage } from '../support/browser.js';
import { gpuSession } from '../support/gpu-session.js';
import { ireeProfile, noIreeProfile } from '../support/iree.js';
import { importTrace, perfettoImporter } from '../support/perfetto.js';
import { seededRandom } from '../support/random.js';
import { csvRowsOf, halprof, summaryOf } from '../support/reading.js';
import { recordsOf } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { recordScene, skip, TARGETS } from './scenes.js';

const listing = JSON.parse(halprof(['counters', '--json']).stdout).targets;
const near = (actual, expected, what) =>
  assert.ok(
    Math.abs(actual - expected) <= 1e-3 * expected,
    `${what} is ${actual}, not ${expected}`,
  );

test('halprof counters gives every name a sentence, and every target the main metrics', () => {
  assert.deepEqual(
    listing.map(({ target }) => target),
    TARGETS,
  );
  const text = halprof(['counters']).stdout;
  for (const { metrics, counters, groups } of listing) {
    for (const { name, description } of [...groups, ...metrics, ...counters]) {
      assert.match(description, /^[A-Z].*\.$/);
      assert.match(text, RegExp(`^  ${name} +[A-Z]`, 'm'));
    }
    for (const name of [
      'occupancy',
      'valu_busy',
      'l2_hit_rate',
      'memory_bytes',
      'bandwidth',
      'lds_conflicts',
    ])
      assert.ok(
        metrics.some((metric) => metric.name === name),
        name,
      );
  }
  assert.match(text, /matrix_busy .*\(gfx90a, gfx942\)/);
  assert.doesNotMatch(halprof(['counters', '--gfx', 'gfx1100']).stdout, /TCC_|matrix_busy/);
  assert.match(halprof(['counters', '--gfx', 'gfx90']).stderr, /did you mean gfx90a/);
});

test('any choice of names is packed into sets that fit, with each group whole', () => {
  const random = seededRandom(15);
  for (let round = 0; round < 200; round++) {
    const { target, metrics, counters } = listing[round % 3];
    const all = [
      ...[...metrics, ...counters].map(({ name }) => name),
      'SQ:4',
      'TCC:17',
      'TD:1',
      'TD:2',
      'TD:3',
    ];
    const groups = all.filter(() => random() < 0.3).flatMap((name) => countersFor(name, target));
    const sets = packSets(groups);
    for (const set of sets) {
      assert.equal(new Set(set.map(({ block, event }) => block + event)).size, set.length);
      for (const { block } of set)
        assert.ok(set.filter((c) => c.block === block).length <= slotsOf(block));
    }
    const holds = (set, group) => group.every(({ name }) => set.some((c) => c.name === name));
    for (const group of groups) assert.ok(sets.some((set) => holds(set, group)));
  }
});

// docs/virtual-gpu.md gives its counters as functions of a kernel's waves and duration.
const VIRTUAL = {
  gfx90a: {
    units: 104,
    hit: 17 / 36,
    read: 38 * 64,
    write: 26 * 32,
    valu: 99,
    lds: 121 / 126,
    matrix: 72 / 4,
  },
  gfx942: {
    units: 304,
    hit: 17 / 36,
    read: 38 * 64,
    write: 26 * 32,
    valu: 104,
    lds: 126 / 131,
    matrix: 77 / 4,
  },
  gfx1100: {
    units: 96,
    hit: 42 / 85,
    read: 100 * 64,
    write: 83 * 32,
    valu: 62 / 2,
    lds: 256 / 261,
  },
};

for (const gfxTarget of TARGETS) {
  test(
    `every counter and metric of ${gfxTarget} is collected, in sets that take turns`,
    { skip },
    async () => {
      const { metrics, counters } = listing.find(({ target }) => target === gfxTarget);
      const flags = `--counters all,${counters.map(({ name }) => name)}`;
      const words = 'alternating launches=12 waves=1000 duration_ns=100000';
      const { file } = recordScene(words, flags, { gfxTarget });
      const summary = await summaryOf(file);
      assert.deepEqual(summary.problems, []);
      const sets = await recordsOf(file, 'counter-sets');
      const samples = await recordsOf(file, 'counter-samples');
      assert.ok(sets.length > 1);
      samples.forEach(({ counterSetId }, i) =>
        assert.equal(counterSetId, sets[(i >> 1) % sets.length].counterSetId),
      );

      const model = VIRTUAL[gfxTarget];
      const expected = (waves) => ({
        occupancy: (100 * waves) / (32 * model.units),
        valu_busy: (100 * waves * model.valu) / (1e5 * model.units),
        matrix_busy: (100 * waves * model.matrix) / (1e5 * model.units),
        memory_unit_busy: 50,
        l2_hit_rate: 100 * model.hit,
        read_bytes: waves * model.read,
        write_bytes: waves * model.write,
        bandwidth: (waves * (model.read + model.write)) / 1e-4,
        lds_conflicts: 100 * model.lds,
      });
      const rows = (await csvRowsOf(file)).filter(({ name }) => name === 'timed_wait');
      const wavesOf = (row) => (row.grid_x * 64) / ARCHITECTURES[gfxTarget].waveSize;
      for (const { name } of counters)
        assert.ok(
          rows.some((row) => row[name]),
          name,
        );
      for (const row of rows) {
        for (const [name, value] of Object.entries(expected(wavesOf(row))))
          if (row[name]) near(+row[name], value, name);
        if (row.GRBM_GUI_ACTIVE) assert.equal(row.GRBM_GUI_ACTIVE, '100000');
      }
      const derived = summary.counterMetrics.find(({ kernel }) => kernel === 'timed_wait');
      assert.deepEqual(
        derived.metrics.map(({ name }) => name),
        metrics.map(({ name }) => name),
      );
      for (const { name, value, samples: launches } of derived.metrics) {
        const behind = rows.filter((row) => row[name]);
        if (behind.length > 0) assert.equal(launches, behind.length, name);
        const mean = expected(wavesOf({ grid_x: 1012 }))[name];
        if (mean)
          assert.ok(Math.abs(value / mean - 1) < 0.01, `${name} is ${value}, not about ${mean}`);
      }
      assert.match(
        halprof(['summary', file]).stdout,
        /What limits each kernel.*Roofline.*\d\.\d% ×\d.*VGPRs/s,
      );
    },
  );

  test(
    `registers, LDS and scratch agree with the compiler's notes on ${gfxTarget}`,
    { skip },
    async () => {
      const notes = fs.readFileSync(codeObject('kernels', gfxTarget), 'latin1');
      const { kernels } = await summaryOf(
        recordScene('alternating launches=1', '--strict', { gfxTarget }).file,
      );
      for (const { symbol, resources } of kernels) {
        // The notes are MessagePack with sorted keys, so a kernel's map ends a little after its symbol.
        const at = notes.indexOf(`${symbol}.kd`, notes.indexOf('amdhsa.kernels'));
        const byteAfter = (index, key) => notes.charCodeAt(index + key.length);
        const vectors = byteAfter(notes.indexOf('.vgpr_count', at), '.vgpr_count');
        assert.equal(resources.vectorRegisters, 8 * Math.ceil(Math.max(1, vectors) / 8));
        assert.equal(
          resources.waveSize,
          byteAfter(notes.indexOf('.wavefront_size', at), '.wavefront_size'),
        );
        const scalars = byteAfter(notes.lastIndexOf('.sgpr_count', at), '.sgpr_count');
        assert.equal(
          resources.scalarRegisters,
          gfxTarget === 'gfx1100' ? null : 8 * Math.ceil(scalars / 8),
        );
        assert.deepEqual(
          [resources.ldsBytes, resources.scratchBytes],
          [symbol === 'timed_wait' ? 0 : 1024, 0],
        );
      }
      assert.equal(kernels.length, 2);
    },
  );
}

test('theoretical occupancy names what limits it', () => {
  for (const [target, vectorRegisters, scalarRegisters, ldsBytes, workgroup, percent, limit] of [
    ['gfx90a', 64, 96, 0, 256, 100, null],
    ['gfx90a', 72, 96, 0, 256, 87.5, 'vector-registers'],
    ['gfx942', 512, 32, 0, 256, 12.5, 'vector-registers'],
    ['gfx90a', 8, 104, 0, 256, 87.5, 'scalar-registers'],
    ['gfx90a', 8, 16, 32768, 256, 25, 'lds'],
    ['gfx90a', 8, 16, 0, 768, 75, 'workgroup-size'],
    ['gfx1100', 96, null, 0, 128, 100, null],
    ['gfx1100', 104, null, 0, 128, 75, 'vector-registers'],
    ['gfx1100', 8, null, 65536, 256, 25, 'lds'],
  ]) {
    const gpu = ARCHITECTURES[target];
    const demands = { vectorRegisters, scalarRegisters, ldsBytes, waveSize: gpu.waveSize };
    assert.deepEqual(occupancyOf(demands, workgroup, gpu), {
      theoreticalOccupancy: percent,
      limitedBy: limit,
    });
  }
});

test('the verdict is memory, compute or too small, and the report draws it', async (t) => {
  const gpu = gpuSession({ devices: [{ gfxTarget: 'gfx90a' }] });
  const cycles = 1e6;
  const counts = (waves, memoryShare, vectorShare, matrixShare) => ({
    GRBM_GUI_ACTIVE: cycles,
    SQ_WAVES: waves,
    SQ_INSTS_VALU: vectorShare * cycles * 104,
    SQ_ACTIVE_INST_VALU: vectorShare * cycles * 104,
    SQ_VALU_MFMA_BUSY_CYCLES: matrixShare * cycles * 416,
    ...{
      TCC_EA_RDREQ: (memoryShare * 1638e6) / 64,
      TCC_EA_RDREQ_32B: 0,
      TCC_EA_WRREQ: 0,
      TCC_EA_WRREQ_64B: 0,
    },
  });
  const kernels = {
    stream: [counts(9000, 0.8, 0.1, 0), 'memory', /80% of peak/],
    gemm: [counts(9000, 0.2, 0.1, 0.7), 'compute', /matrix units 70%/],
    small: [counts(100, 0.02, 0.01, 0), 'too-small', /100 waves for 416 SIMDs/],
    chase: [counts(9000, 0.1, 0.05, 0), 'memory', /or latency/],
    twin: [counts(9000, 0.79, 0.1, 0), 'memory', /79% of peak/],
    unknown: [{ SQ_WAVES: 9000 }],
  };
  Object.entries(kernels).forEach(([name, [values]], i) => {
    const set = { device: 0, counterSetId: BigInt(i + 1) };
    const [start, end] = [2e6 * i + 1, 2e6 * i + 1 + 1e6];
    gpu.dispatch([[name, start, end]]);
    gpu.session.add('counter-sets', [{ ...set, computeUnits: 104, clockMhz: 1000 }]);
    gpu.session.add(
      'counters',
      Object.keys(values).map((name, counterOrdinal) => ({
        ...set,
        name,
        counterOrdinal,
        sampleValueOffset: counterOrdinal,
        sampleValueCount: 1,
      })),
    );
    const ticks = { startTick: gpu.tick(start), endTick: gpu.tick(end) };
    const sample = { ...set, ...ticks, ...gpu.functionOf(name, 1), scope: 'dispatch' };
    gpu.session.add('counter-samples', [
      { ...sample, values: Object.values(values).map((n) => BigInt(Math.round(n))) },
    ]);
  });
  const file = gpu.end().write();
  const { counterMetrics } = await summaryOf(file);
  for (const { kernel, verdict } of counterMetrics) {
    const [, bound, message] = kernels[kernel];
    assert.equal(verdict?.bound, bound, kernel);
    if (bound) assert.match(verdict.message, message);
  }
  const { roofline } = counterMetrics.find(({ kernel }) => kernel === 'stream');
  near(
    roofline.operationsPerSecond / roofline.peakOperationsPerSecond,
    0.1,
    'the share of the flat roof',
  );
  near(roofline.operationsPerSecond / roofline.operationsPerByte, 0.8 * 1638e9, 'the bandwidth');
  assert.equal(counterMetrics.length, 6);

  const { value: browser, skip } = requirement(chromium);
  await t.test(
    'in a browser, each kernel is as far under the roof as its numbers say',
    { skip },
    async () => {
      const page = scratchPath('report.html');
      halprof(['report', file, '-o', page]);
      const { points, roof, decade, text } = await withPage(
        browser,
        page,
        { width: 1200, height: 900 },
        ({ evaluate }) =>
          evaluate(() => {
            const all = (selector) => [...document.querySelectorAll(`#counters ${selector}`)];
            const middle = (node) =>
              node.getBoundingClientRect().y + node.getBoundingClientRect().height / 2;
            const [first, second] = all('.y-axis .tick').map(middle);
            return {
              points: Object.fromEntries(
                all('.point').map((node) => [node.textContent, middle(node)]),
              ),
              roof: all('.line')[0].getBoundingClientRect().y,
              decade: first - second,
              text: document.querySelector('#counters').textContent,
            };
          }),
      );
      // The twin's label would lie on the stream's.
      assert.deepEqual(Object.keys(points), ['stream', 'gemm', 'small', 'chase', '']);
      assert.ok(
        Math.abs((points.stream - roof) / decade - 1) < 0.05 &&
          Math.abs((points.small - roof) / decade - 2) < 0.05,
      );
      assert.match(text, /bound by memory: 80%/);
    },
  );
});

test('processes that count on one GPU at the same time make a problem', async () => {
  const problemsOf = async (...samples) => {
    const gpu = gpuSession({ devices: [{}, {}] });
    for (const [processId, device, start, end] of samples) {
      const ticks = { startTick: gpu.tick(start * 1e6), endTick: gpu.tick(end * 1e6) };
      gpu.session.add('counter-samples', [{ device, ...ticks, scope: 'dispatch' }], { processId });
    }
    const { problems } = await summaryOf(gpu.end().write());
    return problems.filter(({ code }) => code === 'COUNTERS_OVERLAPPED');
  };
  const [shared] = await problemsOf([1, 1, 1, 2], [1, 1, 5, 6], [2, 1, 3, 4]);
  assert.match(shared.message, /several processes counted on device 1/);
  assert.deepEqual(await problemsOf([1, 0, 1, 4], [2, 1, 2, 3]), []);
  assert.deepEqual(await problemsOf([1, 0, 1, 2], [2, 0, 3, 4], [2, 0, 3, 5]), []);
});

test('Perfetto and .ireeprof carry the samples', { skip }, async (t) => {
  const { file } = recordScene(
    'alternating launches=2',
    '--counters SQ_WAVES,l2_hit_rate --trace-kernel timed_wait',
  );
  const exported = (format) => {
    const output = scratchPath(`out.${format}`);
    assert.equal(halprof(['export', file, '--format', format, '-o', output]).status, 0);
    return output;
  };
  const select = importTrace(perfettoImporter(), fs.readFileSync(exported('perfetto')));
  const track = (name) =>
    select(
      'value',
      `FROM counter JOIN counter_track t ON track_id = t.id WHERE t.name GLOB '*${name}*' ORDER BY ts`,
    ).flat();
  assert.deepEqual(track('SQ_WAVES'), [1, 2, 3, 4]);
  near(track('l2_hit_rate')[0], (100 * 17) / 36, 'the hit rate');

  const bundle = exported('ireeprof');
  assert.deepEqual(
    (await csvRowsOf(bundle)).map((row) => row.SQ_WAVES),
    ['1', '2', '3', '4'],
  );
  assert.equal((await recordsOf(bundle, 'executable-traces')).length, 2);
  await t.test("IREE's own tool reads them", { skip: noIreeProfile }, async () => {
    const text = await ireeProfile(fs.readFileSync(bundle), 'counter', '--format=jsonl');
    assert.match(text, /SQ_WAVES.*"sum":4\b/);
  });
});
