import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { cmakeDir, includeDir, library } from 'halprof/paths';
import { condaPrefix, root, run } from '../../scripts/tools.js';
import { codesOf, summaryOf } from '../support/reading.js';
import { captureOf, deviceFor, record, recordsOf, start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, ROCM_VERSIONS, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { example, HALPROF_FLAGS, here, nodeDir, program } from './programs.js';

const countsOf = ({ kernels }) => Object.fromEntries(kernels.map((k) => [k.name, k.count]));

/** For each record, the names of the ranges around it and its correlation id. */
async function scopesOf(file, type) {
  const begun = (await recordsOf(file, 'range-events')).filter((range) => range.type === 'begin');
  const pathOf = (id) => {
    const range = begun.find(({ rangeId }) => rangeId === id);
    return id === 0n ? '' : `${pathOf(range.parentId)}/${range.name}`;
  };
  const records = await recordsOf(file, type);
  const idOf = ({ correlationId: id, eventId }) => (id === 2n ** 52n + eventId ? 'its own' : id);
  return records.map((record) => `${idOf(record)}${pathOf(record.rangeId)}`).sort();
}

test('libhalprof.so exports only its API, and needs no C++ library', () => {
  const header = fs.readFileSync(path.join(includeDir, 'halprof.h'), 'utf8');
  const declared = [...header.matchAll(/^HALPROF_API [^(;]*?(\w+)[(;]/gm)].map((match) => match[1]);
  const exported = run('nm', ['-D', '--defined-only', library]).match(/\w+$/gm);
  const forRocrAndOwnParts = [
    'OnLoad',
    'OnUnload',
    'halprof_internal_set_tap',
    'halprof_internal_set_task_range_source',
    'HalprofPreloadHooks',
  ];
  assert.deepEqual(exported.sort(), [...declared, ...forRocrAndOwnParts].sort());
  const needed = run('readelf', ['-d', library]).match(/(?<=NEEDED.*\[)[^\]]+/g);
  assert.ok(needed.includes('libc.so.6'));
  for (const name of needed) assert.match(name, /^(lib(c|m|dl|pthread|rt)\.so|ld-linux)/);
});

test('every field of every event arrives from C99', async (t) => {
  const device = await deviceFor(t);
  const families = ['queue-events', 'device-queue-events', 'memory-events', 'host-execution'];
  families.push('dispatch-events', 'executable-metadata');
  const { file, result } = await captureOf(device, { families }, async () => {
    const env = { ...process.env, ...device.childEnv() };
    const { status, stderr } = await start(program(here('every_event.c')), [], { env }).ended;
    assert.equal(status, 0, stderr);
  });
  assert.deepEqual(
    [codesOf(result), result.droppedRecords],
    [['RECORDS_MALFORMED', 'RECORDS_DROPPED'], 1],
  );

  const expect = async (type, ...wanted) => {
    const records = await recordsOf(file, type);
    const found = records.map((r, i) => Object.keys(wanted[i] ?? {}).map((key) => [key, r[key]]));
    assert.deepEqual(found.map(Object.fromEntries), wanted, type);
    return records;
  };
  const MAX = 2n ** 64n - 1n;
  assert.equal(device.physicalDevices[1].name, 'toy');
  const [{ commandBufferId }] = await expect('command-buffers', { device: 1 });
  const place = { device: 1, queue: 5 };
  await expect(
    'command-operations',
    { type: 'copy', commandIndex: 0, sourceOffset: 1n, targetOffset: 2n, length: 3n },
    { type: 'dispatch', commandIndex: 1, functionOrdinal: 1, workgroupSize: [4, 5, 6] },
  );
  const [outer, , , loose] = await expect(
    'range-events',
    { type: 'begin', name: 'outer', correlationId: MAX },
    { type: 'mark', name: 'instant', correlationId: MAX },
    { type: 'end' },
    { type: 'begin', name: 'loose', correlationId: 60n, parentId: 0n },
    { type: 'end' },
  );
  /** Fields that were given successive numbers, from `first`. */
  const wide = (first, names) =>
    Object.fromEntries(names.split(' ').map((name, i) => [name, BigInt(first + i)]));
  await expect('queue-events', {
    ...{ ...place, type: 'copy', commandBufferId, flags: 2 },
    ...wide(11, 'submissionId allocationId payloadLength hostTimeNs readyHostTimeNs'),
    ...{ waitCount: 16, signalCount: 17, barrierCount: 18, operationCount: 19 },
  });
  await expect('queue-device-events', {
    ...{ ...place, type: 'fill', commandBufferId, startTick: MAX - 900n, endTick: MAX - 800n },
    ...{ ...wide(21, 'submissionId allocationId payloadLength'), flags: 2, operationCount: 24 },
    ...{ callId: 25n, streamKey: 26, direction: 'peer' },
  });
  await expect('memory-events', {
    ...{ ...place, type: 'pool-reserve', flags: 2, result: 0 },
    ...wide(31, 'allocationId length offset alignment poolId backingId submissionId memoryType'),
    ...wide(39, 'bufferUsage hostTimeNs poolBytesReserved poolBytesFree poolBytesCommitted'),
    ...{ poolBudgetLimit: 44n, poolReservationCount: 45, poolSlabCount: 46 },
    frontierEntryCount: 47,
  });
  const work = { ...place, commandBufferId, commandIndex: 1, functionOrdinal: 1, flags: 3 };
  Object.assign(work, { workgroupCount: [1, 2, 3], workgroupSize: [4, 5, 6] });
  await expect('dispatch-events', {
    ...{ ...work, startTick: MAX - 700n, endTick: MAX - 600n, gridSize: [7, 8, 9] },
    ...{ ...wide(51, 'submissionId submitTimeNs'), rangeId: outer.rangeId, correlationId: MAX },
    ...{ groupSegmentBytes: 53, privateSegmentBytes: 54, position: 55 },
    ...{ callId: 56n, streamKey: 57, graph: 58, graphNode: 59, direction: 'device-to-host' },
  });
  const [host] = await expect('host-execution-events', {
    ...{ ...work, type: 'host-call', rangeId: loose.rangeId, statusCode: 9, operationCount: 68 },
    ...wide(62, 'submissionId correlationId allocationId payloadLength tileCount'),
    tileDurationSumNs: 67n,
  });
  assert.equal(host.endNs - host.startNs, 61n);
  await expect('event-relationships', {
    ...{ ...place, sourceType: 'queue-event', targetType: 'dispatch-event' },
    ...wide(71, 'sourceId sourceSecondaryId targetId targetSecondaryId'),
  });
  await expect('clock-correlations', { device: 1, deviceTick: MAX - 1000n });
  const [kernel] = (await summaryOf(file)).kernels;
  assert.deepEqual([kernel.name, kernel.totalNs], ['second()', 100]);
});

const cmake = requirement(() =>
  spawnSync('cmake', ['--version']).error
    ? `${condaPrefix('cmake', ['cmake'])}/bin/cmake`
    : 'cmake',
);

test('CMake finds halprof, and the C++ runtime is recorded', { skip: cmake.skip }, async () => {
  const build = scratchPath('cmake');
  run(cmake.value, ['-S', example('c-api'), '-B', build, `-Dhalprof_DIR=${cmakeDir}`]);
  run(cmake.value, ['--build', build]);
  assert.equal(run(`${build}/runtime`, []), 'Served 2 requests\n');

  const { status, stderr, file } = record([`${build}/runtime`], { flags: ['--strict'] });
  assert.equal(status, 0, stderr);
  assert.deepEqual(countsOf(await summaryOf(file)), { square: 6, tanh: 6 });
  assert.deepEqual(
    await scopesOf(file, 'host-execution-events'),
    [101, 102].flatMap((request) => Array(6).fill(`${request}/request/layer`)),
  );
  assert.equal((await recordsOf(file, 'memory-events')).length, 4);
});

test('node-gyp finds halprof, and the addon records beside JavaScript', async () => {
  const cwd = scratchPath('addon');
  fs.cpSync(example('addon'), cwd, { recursive: true });
  fs.writeFileSync(`${cwd}/package.json`, '{ "type": "module" }');
  fs.mkdirSync(`${cwd}/node_modules`);
  fs.symlinkSync(root, `${cwd}/node_modules/halprof`);
  run(path.join(root, 'node_modules/.bin/node-gyp'), ['rebuild', `--nodedir=${nodeDir()}`], {
    cwd,
  });

  const file = scratchPath();
  assert.equal(run(process.execPath, ['main.js', file], { cwd }), '78498 primes\n');
  const summary = await summaryOf(file);
  assert.deepEqual([summary.complete, countsOf(summary)], [true, { sieve: 1 }]);
  const [mark] = await recordsOf(file, 'range-events');
  const [sieve] = await recordsOf(file, 'host-execution-events');
  assert.ok(mark.hostTimeNs < sieve.startNs && mark.threadId === sieve.threadId);
  assert.notEqual(mark.rangeId, sieve.eventId);
});

for (const version of ROCM_VERSIONS) {
  const { value: release, skip } = requirement(() => codeObject() && rocm(version));
  const commands = {
    'C++': () => [release.program(example('hip-ranges.cc'), { flags: HALPROF_FLAGS })],
    Python: () => {
      // `python3` may be a script, which a loader cannot start.
      const python = run('python3', ['-c', 'import sys; print(sys.executable)']).trim();
      return release.command(python, example('hip_ranges.py'), `${release.libDir}/libamdhip64.so`);
    },
  };
  for (const [language, command] of Object.entries(commands)) {
    test(`ranges from ${language} attach to dispatches on ROCm ${version}`, { skip }, async () => {
      const gpu = virtualGpu();
      const env = { ...gpu.env, HALPROF_LIBRARY: library };
      if (version === '5.2.3') env.LD_LIBRARY_PATH = release.libDir;
      const { status, stderr, file } = record(command(), { env, flags: ['--strict'] });
      assert.equal(status, 0, stderr);
      assert.equal(gpu.readLog('dispatch').length, 5);
      assert.deepEqual(await scopesOf(file, 'dispatch-events'), [
        ...['101/request', '101/request/save'],
        ...['102/request', '102/request/save'],
        'its own',
      ]);
    });
  }
}
