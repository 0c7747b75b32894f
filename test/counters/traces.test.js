import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { codesOf, halprof, summaryOf } from '../support/reading.js';
import { record } from '../support/recording.js';
import { codeObject, rocm } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { assertExactWaves, countingGpu, recordScene, skip, TARGETS } from './scenes.js';

function exported(file) {
  const folder = scratchPath('traces');
  const { status, stderr } = halprof(['export', file, '--format', 'thread-trace', '-o', folder]);
  assert.equal(status, 0, stderr);
  const read = (name) => fs.readFileSync(`${folder}/${name}`);
  return { ...JSON.parse(read('index.json')), read };
}

/** The virtual GPU traces a line for each wave, and for each word of a marker. */
const linesOf = (bytes, what) =>
  [...bytes.toString('latin1').matchAll(RegExp(`${what} +(\\d+)\\n`, 'g'))].map(([, n]) =>
    Number(n),
  );

for (const gfxTarget of TARGETS) {
  test(`each selected launch has its trace and code object on ${gfxTarget}`, { skip }, async () => {
    const flags = '--trace-kernel void?timed_gemm<float* --counters SQ_WAVES';
    const { file } = recordScene('alternating launches=3', flags, { gfxTarget });
    const rows = await assertExactWaves(file, gfxTarget);
    assert.deepEqual([rows.length, (await summaryOf(file)).problems], [6, []]);
    const { traces, codeObjects, read } = exported(file);
    assert.deepEqual(
      traces.map(({ file, kernel }) => [file, kernel, String(linesOf(read(file), 'wave').length)]),
      rows
        .filter((_, i) => i % 2)
        .map((row) => [`0_shader_engine_0_${row.event_id}.att`, row.name, row.SQ_WAVES]),
    );
    const [{ file: name, id, loadAddress, loadSize }, ...others] = codeObjects;
    assert.deepEqual([name, others], [`${gfxTarget}_code_object_id_${id}.out`, []]);
    assert.deepEqual(read(name), fs.readFileSync(codeObject('kernels', gfxTarget)));
    const markers = linesOf(read(traces[0].file), 'marker');
    for (const word of [Number(BigInt(loadAddress) & 0xffffffffn), loadSize])
      assert.ok(markers.includes(word));
  });
}

test('a trace that fills its buffer is kept, and flagged', { skip }, async () => {
  const { file } = recordScene('alternating launches=1 waves=600000', '--trace-kernel timed_wait');
  const summary = await summaryOf(file);
  assert.deepEqual(
    [codesOf(summary), summary.collection.timingDisturbed],
    [['TRACES_TRUNCATED'], true],
  );
  const { traces, read } = exported(file);
  assert.deepEqual(
    traces.map(({ truncated }) => truncated),
    [true],
  );
  const mib = read(traces[0].file).length / 2 ** 20;
  assert.ok(mib > 15 && mib <= 16, `${mib} MiB`);
});

test(
  'two HIP processes get a folder each, with the code object that was in the program',
  { skip },
  () => {
    const command = ['sh', '-c', '"$0" && "$0"', rocm('7.2').program('hip_one_launch')];
    const { file } = record(command, {
      flags: ['--trace-kernel', 'only*'],
      env: countingGpu().env,
    });
    const folder = scratchPath('traces');
    halprof(['export', file, '--format', 'thread-trace', '-o', folder]);
    const processes = fs.readdirSync(folder);
    assert.equal(processes.length, 2);
    for (const name of processes) {
      const { traces, codeObjects } = JSON.parse(fs.readFileSync(`${folder}/${name}/index.json`));
      assert.deepEqual([traces.length, codeObjects.length], [1, 1]);
      const elf = fs.readFileSync(`${folder}/${name}/${codeObjects[0].file}`, 'latin1');
      assert.ok(elf.startsWith('\x7fELF') && elf.includes('only_kernel.kd'));
    }
  },
);

test('a capture with no trace says so, and its export is refused', { skip }, () => {
  const { file } = recordScene('alternating launches=1', '--trace-kernel nothing');
  assert.match(
    halprof(['summary', file]).stdout,
    /No findings\.\n.*one at a time.*no kernel matched/s,
  );
  const { status, stderr } = halprof([
    'export',
    file,
    '--format',
    'thread-trace',
    '-o',
    scratchPath('none'),
  ]);
  assert.equal(status, 2);
  assert.match(stderr, /no thread trace.*--trace-kernel/);
});
