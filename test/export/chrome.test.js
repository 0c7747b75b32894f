import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { CallLinks } from '../../dist/export/call-links.js';
import { WaitingWork } from '../../dist/export/waiting-work.js';
import { callsCapture, WALL_NS } from '../support/calls-capture.js';
import { gpuSession } from '../support/gpu-session.js';
import { HOSTILE_NAMES, hostileCapture } from '../support/hostile-names.js';
import { randomCapture } from '../support/random-capture.js';
import { csvRowsOf, summaryOf, withCapture } from '../support/reading.js';
import { seededRandom } from '../support/random.js';
import { scratchPath } from '../support/scratch.js';
import { ScriptedProgram } from '../support/scripted-program.js';
import { syntheticServer } from '../support/synthetic-server.js';

async function traceOf(inputs, options) {
  const file = scratchPath('trace.json');
  await withCapture(inputs, (capture) => capture.export('chrome', file, options));
  const text = fs.readFileSync(file, 'utf8');
  const trace = JSON.parse(text);
  const of = (...cats) => trace.traceEvents.filter(({ cat }) => cats.includes(cat));
  return { ...trace, file, text, of };
}

const cells = async (input, table, columns) =>
  (await csvRowsOf(input, { table }))
    .map((row) =>
      columns
        .split(' ')
        .map((c) => row[c])
        .join(),
    )
    .sort();

/** What TraceLens and HolisticTraceAnalysis need. Returns the name of each event's call. */
function launchesOf(trace) {
  const place = ({ pid, tid, ts }) => [pid, tid, ts].join();
  const arrows = new Set(
    trace.of('ac2g').map((end) => [end.ph, end.id, end.bp, place(end)].join()),
  );
  const calls = new Map(trace.of('cuda_runtime').map((call) => [call.args.correlation, call]));
  assert.equal(calls.size, trace.of('cuda_runtime').length);
  return trace.of('kernel', 'gpu_memcpy', 'gpu_memset').map((work) => {
    const { correlation, stream, device } = work.args;
    const call = calls.get(correlation);
    assert.ok(stream >= 0 && device === work.pid);
    assert.ok(arrows.has(`s,${correlation},,${place(call)}`));
    assert.ok(arrows.has(`f,${correlation},e,${place(work)}`));
    return `${work.name} by ${call.name}${call.args.Inferred ? ', inferred' : ''}`;
  });
}

test('all work has a call and an arrow, and only a graph shares its call', async () => {
  for (const callsFirst of [true, false]) {
    assert.deepEqual(launchesOf(await traceOf(callsCapture({ callsFirst }))), [
      'void gemm<float>(float*, int) by hipLaunchKernel',
      'node by hipGraphLaunch',
      'node by hipGraphLaunch',
      'Memcpy HtoD (Host -> Device) by hipMemcpyAsync',
      'blit by hipMemcpyAsync',
      'blit by hipLaunchKernel, inferred',
    ]);
  }
  assert.deepEqual(launchesOf(await traceOf(callsCapture(), { fromNs: 130, toNs: 305 })), [
    'void gemm<float>(float*, int) by hipLaunchKernel, inferred',
  ]);
});

test('our reader gets the same kernels, copies and ranges back', async () => {
  const input = callsCapture().write();
  const { file } = await traceOf(input);
  const kernel =
    'name pid thread device stream wall_start_ns duration_ns grid_x grid_y workgroup_x range';
  assert.deepEqual(await cells(file, 'kernels', kernel), await cells(input, 'kernels', kernel));
  const copies = await cells(file, 'copies', 'direction bytes wall_start_ns duration_ns');
  assert.ok(copies.includes(`host-to-device,4096,${WALL_NS + 400n},50`));
  assert.deepEqual(await cells(file, 'ranges', 'name type shapes duration_ns'), [
    'ProfilerStep#0,range,,800',
    'aten::mm,range,[[2,3]],25',
    'cache full,mark,,0',
    'decode,range,,800',
    'open,range,,0',
  ]);
});

test('steps come back, and a second export adds none', async () => {
  const input = syntheticServer({ steps: 20 }).write();
  const { file } = await traceOf(input);
  const again = await traceOf(file);
  const figures = async (capture) => {
    const { steps, kernels } = await summaryOf(capture);
    const times = kernels.map(({ name, count, totalNs }) => [name, count, totalNs]);
    return [times, steps.count, steps.maxNs, steps.slowest[0].index];
  };
  for (const trace of [file, again.file])
    assert.deepEqual(await figures(trace), await figures(input));
  assert.equal(again.text.match(/ProfilerStep#/g).length, 20);
});

test('a grid counts work-items where its call does, as in PyTorch', async () => {
  const program = new ScriptedProgram();
  const callId = program.call('hipExtModuleLaunchKernel', 'launch', 10);
  const shape = { workgroupCount: [3, 2, 1], workgroupSize: [64, 2, 1] };
  program.gpu.dispatch([['k', 2e6, 3e6, { callId, ...shape }]]);
  const trace = await traceOf(program.end());
  assert.deepEqual(trace.of('kernel')[0].args.grid, [192, 4, 1]);
  assert.deepEqual(await cells(trace.file, 'kernels', 'grid_x grid_y'), ['3,2']);
});

test('ranks stay apart in one file, and their own files share a clock', async () => {
  const inputs = [0, 1].map((rank) => {
    const gpu = gpuSession({ hostName: `node${rank}`, wallTimeNs: WALL_NS + BigInt(5000 * rank) });
    gpu.session.add('processes', [{ pid: 1, rank }]);
    return gpu
      .dispatch([['k', 1000, 2001 + rank]])
      .end()
      .write();
  });
  const merged = await traceOf(inputs);
  assert.equal(merged.distributedInfo, undefined);
  assert.deepEqual(
    await cells(merged.file, 'kernels', 'rank pid device wall_start_ns duration_ns'),
    [`0,1,0,${WALL_NS + 1000n},1001`, `1,1,1,${WALL_NS + 6000n},1002`],
  );
  const own = [
    await traceOf(inputs[0]),
    await traceOf(inputs[1]),
    await traceOf(inputs, { rank: 1 }),
  ];
  const startUs = own[0].of('kernel')[0].ts;
  assert.deepEqual(
    own.map((trace) => [
      /"rank":\s+(\d+)/.exec(trace.text)[1],
      trace.distributedInfo.rank,
      trace.of('kernel')[0].ts - startUs,
    ]),
    [
      ['0', 0, 0],
      ['1', 1, 5],
      ['1', 1, 5],
    ],
  );
});

test('any names and values give valid JSON, which says what was lost', async () => {
  const trace = await traceOf(hostileCapture());
  assert.deepEqual(
    trace.of('kernel').map(({ name }) => name),
    HOSTILE_NAMES,
  );
  assert.equal(trace.halprofProblems.length, 2);
  for (const seed of [1, 2, 3])
    launchesOf(await traceOf(randomCapture(seed, { mostRecords: 30 }).capture));
});

test('work that waits for its calls is bounded, and graphs keep theirs', () => {
  const [process, written] = [{ index: 0 }, { linked: 0, unlinked: 0 }];
  const links = new CallLinks({
    call: ({ callId }, work) => (written.linked += work.filter((id) => id === callId).length),
    unlinked: () => written.unlinked++,
  });
  const add = (callId) =>
    Array.from({ length: 1000 }, () => links.addWork(process, callId, callId));
  for (let callId = 1n; callId <= 400n; callId++) {
    add(callId);
    links.addCall({ process, callId });
  }
  assert.ok(written.linked > 100_000 && written.unlinked === 0);
  for (let callId = 401n; callId <= 800n; callId++) add(callId);
  assert.ok(written.unlinked > 100_000);
  links.finish();
  assert.deepEqual(written, { linked: 400_000, unlinked: 400_000 });
});

test('work waits under its own process and call, also where ids share a bucket', () => {
  const [random, waiting, expected] = [seededRandom(1), new WaitingWork(), new Map()];
  const pick = (values) => values[Math.floor(random() * values.length)];
  const ids = [1, 2, 2 ** 18, 2 ** 18 + 1, 2 ** 40, 2 ** 52 + 1, 2n ** 53n, 2n ** 64n - 1n];
  // These have the same remainders as 1 and 2 do.
  ids.push(0x1f_ffff_ffff_ff92n, 0x1f_ffff_ffff_ff93n, 0x3f_ffff_ffff_ff23n);
  for (let work = 0; work < 3000; work++) {
    const [process, id] = [pick([0, 1, 2]), pick(ids)];
    const key = `${process} ${id}`;
    if (random() < 0.7) {
      waiting.add(process, id, work);
      expected.set(key, [...(expected.get(key) ?? []), work]);
    } else {
      assert.deepEqual(waiting.take(process, id), expected.get(key) ?? []);
      expected.delete(key);
    }
  }
  assert.equal(waiting.count, [...expected.values()].flat().length);
  for (const [process, calls] of waiting.callsByProcess()) {
    assert.deepEqual(
      calls.map(({ callId }) => `${process} ${callId}`),
      [...expected.keys()].filter((key) => key.startsWith(`${process} `)),
    );
  }
});
