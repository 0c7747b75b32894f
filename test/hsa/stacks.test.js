// Call stacks: taken in the program, named by the recorder, and read without the program.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { fileSink, flightRecorder, recordProgram } from 'halprof';
import { CallSites } from '../../dist/model/call-sites.js';
import { encodeRecords } from '../../dist/format/record-codec.js';
import { run } from '../../scripts/tools.js';
import { record, recordsOf } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { built, CXX } from '../support/rocm-build.js';
import { rocm, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { profile } from './harness.js';

const SITES = { 1: 'StaticFunction()', 2: 'model::Cache<float>::Grow()' };

function callSitesOf(frames) {
  const sites = new CallSites();
  sites.define({ type: 'stack-frames', payload: encodeRecords('stack-frames', frames) });
  return sites;
}

/** A capture's allocations, as `{ pages, stackId, site, path }`. */
async function allocationsIn(file) {
  const sites = callSitesOf(await recordsOf(file, 'stack-frames'));
  return (await recordsOf(file, 'memory-events'))
    .filter(({ type }) => type === 'buffer-allocate')
    .map(({ length, stackId }) => ({
      pages: Number(length) / 4096,
      stackId,
      site: sites.site(stackId),
      path: sites.path(stackId),
    }));
}

const distinct = (rows, key) => [...new Set(rows.map(key))];
const sitesByPages = (rows) => Object.fromEntries(rows.map(({ pages, site }) => [pages, site]));

function recorded(command, flags = []) {
  const { file, status, stderr } = record(command, { env: virtualGpu().env, flags });
  assert.equal(status, 0, stderr);
  return file;
}

function copyOf(program) {
  const copy = scratchPath('program');
  fs.copyFileSync(program, copy);
  return copy;
}

const { value: release, skip } = requirement(() => rocm('6.3.3'));

describe('on ROCr', { skip }, () => {
  const program = (flags) => release.program('hsa_stacks', { flags });

  for (const flags of [[], ['-no-pie']]) {
    test(`each stack is stored once, and named for good ${flags}`, async () => {
      const copy = copyOf(program(flags));
      const file = recorded([copy, '-']);
      fs.rmSync(copy);
      const allocations = await allocationsIn(file);
      assert.deepEqual([allocations.length, sitesByPages(allocations)], [200, SITES]);
      assert.deepEqual(allocations[0].path, [SITES[1], 'main()']);
      const frames = await recordsOf(file, 'stack-frames');
      assert.equal(frames.filter(({ depth }) => depth === 0).length, 2);
    });
  }

  test('a program that its loader starts is named', async () => {
    const file = recorded(['/lib64/ld-linux-x86-64.so.2', program(), '-']);
    assert.deepEqual(sitesByPages(await allocationsIn(file)), SITES);
  });

  test('stripped code has its library and an offset that addr2line can name', async () => {
    const copy = copyOf(program());
    run('strip', [copy]);
    const { site } = (await allocationsIn(recorded([copy, '-'])))[0];
    const [library, offset] = site.split('+');
    assert.equal(library, path.basename(copy));
    assert.match(run('addr2line', ['-fCe', program(), offset]), /^StaticFunction\(int\)/);
  });

  test('a program that is rebuilt as it runs keeps its own names', async () => {
    const copy = copyOf(program());
    const drive = async ({ printed, proceed, flush }) => {
      await printed(/waiting/);
      fs.renameSync(copyOf(program(['-no-pie'])), copy);
      proceed();
      await printed(/waiting\nwaiting/);
      await flush();
      proceed();
    };
    const { file } = await profile(copy, ['-', 'wait=1'], { gpu: virtualGpu(), drive });
    assert.deepEqual(sitesByPages(await allocationsIn(file)), SITES);
  });

  test('a library that takes the addresses of an unloaded one has its own names', async () => {
    const plugin = (name) =>
      built(`${name}.so`, [], [name], (output) => {
        const input = `static void ${name}(void (*f)(int), int n) { f(n); }
          void enter(void (*f)(int), int n) { ${name}(f, n); }`;
        run(CXX, ['-x', 'c', '-shared', '-fPIC', '-', '-o', output], { input });
      });
    const args = ['-', 'scene=plugins', `first=${plugin('one')}`, `second=${plugin('two')}`];
    const { file, stdout } = await profile(program(), args, { gpu: virtualGpu() });
    const addresses = stdout.trim().split('\n');
    assert.ok(
      addresses.some((address, i) => address === addresses[i + 1]),
      'no address was reused',
    );
    const allocations = await allocationsIn(file);
    assert.deepEqual(
      allocations.map(({ path }) => path[1]),
      ['one()', 'two()', 'one()', 'two()'],
    );
    assert.equal(distinct(allocations, ({ stackId }) => stackId).length, 2);
  });

  test('a child that is forked while threads take stacks can load a library', async () => {
    const { file } = await profile(program(), ['-', 'scene=forks'], { gpu: virtualGpu() });
    assert.ok((await allocationsIn(file)).some(({ site }) => site === SITES[1]));
  });

  test('stacks past the limit share a site that says so', async () => {
    const allocations = await allocationsIn(recorded([program(), '-', 'scene=many']));
    assert.equal(allocations.length, 2 ** 12);
    assert.deepEqual(
      distinct(allocations, ({ site }) => site),
      [SITES[1], '(too many call stacks)'],
    );
  });

  test('--no-stacks takes none, and nor does a session that declines them', async () => {
    const options = { gpu: virtualGpu(), session: { stacks: false } };
    const { file } = await profile(program(), ['-'], options);
    for (const capture of [file, recorded([program(), '-'], ['--no-stacks'])]) {
      assert.deepEqual(await recordsOf(capture, 'stack-frames'), []);
      assert.deepEqual(
        distinct(await allocationsIn(capture), ({ stackId }) => stackId),
        [0],
      );
    }
  });

  test('a later part and a dump hold the stacks that they cite', async () => {
    const [first, dump] = [scratchPath(), scratchPath()];
    const flight = flightRecorder({ maxBytes: 4096 });
    for (const sink of [fileSink(first, { rotateBytes: 4096 }), flight]) {
      const [begin, end] = [(info) => sink.begin(info), (info) => sink.end(info)];
      const write = async (chunk) => {
        await sink.write(chunk);
        if (sink === flight && chunk.type === 'memory-events') fs.writeFileSync(dump, sink.bytes());
      };
      const options = { command: [program(), '-'], env: virtualGpu().env };
      await recordProgram({ ...options, sink: { begin, write, end } });
    }
    const { dir, name } = path.parse(first);
    const parts = fs.readdirSync(dir).filter((file) => file.startsWith(`${name}.`));
    const found = [];
    for (const file of [dump, ...parts.map((part) => path.join(dir, part))])
      found.push(...(await allocationsIn(file)));
    assert.ok(found.length > 200);
    assert.deepEqual(new Set(found.map(({ site }) => site)), new Set(Object.values(SITES)));
  });
});

test('a site lies outside ROCm, halprof, and the headers and libraries in between', () => {
  const siteOf = (...frames) =>
    callSitesOf(
      frames.map(([library, symbol], depth) => ({
        stackId: 1,
        depth,
        library,
        symbol,
        offset: 0x2an,
      })),
    ).site(1);
  const runtime = [
    ['/opt/rocm/lib/libhsa-runtime64.so.1.14.0', ''],
    ['/usr/lib/libc.so.6', 'pthread_once'],
    ['/usr/lib/libstdc++.so.6.0.30', ''],
    ['/usr/lib/libpthread-2.28.so', ''],
    ['/torch/lib/libamdhip64.so', 'hipMalloc'],
    ['/x/libhalprof_preload.so', 'hipMalloc'],
    ['/opt/rocm/lib/librocblas.so.4', ''],
    ['/app', '_ZN3roc6Buffer6createEb'],
    ['/app', '_ZL9hipMallocIfE10hipError_tPPT_m'],
    ['/app', '_ZNSt6vectorIfSaIfEE7reserveEm'],
  ];
  assert.equal(siteOf(...runtime), null);
  for (const [library, symbol, site] of [
    ['/app', '_ZN12_GLOBAL__N_14growEPvm.constprop.0', 'grow()'],
    ['/app', 'load_weights.cold', 'load_weights()'],
    ['/app', 'hipster', 'hipster()'],
    ['/lib/libcache.so', '', 'libcache.so+0x2a'],
    ['/lib/libggml-hip.so', '_Z5allocIiEPT_m', 'alloc<int>()'],
    ['', '', '(generated code)'],
  ])
    assert.equal(siteOf(...runtime, [library, symbol], ['/app', 'main']), site);
});
