// However long a program runs, and whatever it is made of, the live analysis stays its size.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import v8 from 'node:v8';
import vm from 'node:vm';
import { statusLines } from '../../dist/integrations/live/status-text.js';
import { Symbols } from '../../dist/model/symbols.js';
import { widthOf } from '../../dist/report/fit-names.js';
import { MonitoredProgram, samplesOf } from './tools.js';

v8.setFlagsFromString('--expose-gc');
// Optimised code is in the heap too, and over a megabyte of it comes at no fixed time.
v8.setFlagsFromString('--no-opt');
const collect = vm.runInNewContext('gc');

test('2,000 kernels have 101 series, and a heavy one that comes late gets its own', () => {
  const program = new MonitoredProgram();
  const counts = () => samplesOf(program.metrics(), 'kernel_seconds_count');
  for (let id = 0; id < 2000; id++, program.tick()) program.launch(`_Z4initILi${id}EEvv`, 1e4);
  program.rest(1e9);
  assert.equal(new Set(counts().map(({ kernel }) => kernel)).size, 101);
  assert.deepEqual(counts().at(-1), { kernel: '(other kernels)', value: 1900 });
  for (let second = 0; second < 25; second++, program.rest(1e9)) program.launch('gemm', 1e8);
  assert.equal(counts().length, 101);
  assert.ok(counts().find(({ kernel }) => kernel === 'gemm').value >= 15);
});

test('past their room, new symbols share one name and old ones keep theirs', () => {
  const symbols = Object.assign(new Symbols(), { roomBytes: 10_000 });
  const names = Array.from({ length: 1000 }, (_, i) => symbols.symbol(symbols.intern(`k${i}`)));
  assert.ok(new Set(names).size < 50);
  assert.deepEqual([symbols.symbol(symbols.intern('k3')), names[999]], ['k3', '(other kernels)']);
});

test('memory is flat while requests, threads and processes come and go', () => {
  const program = new MonitoredProgram({ keep: false });
  const { session, host, tick } = program.gpu;
  let id = 1;
  /** A process that has a long name for a kernel, leaks a buffer, and dies in a range. */
  const visit = (processId) => {
    const add = (type, record) => session.add(type, [record], { processId });
    const [hostTimeNs, ids] = [host(program.ns), { executableId: 1n, functionOrdinal: 0 }];
    add('processes', { pid: processId, rank: processId, title: 'x'.repeat(2000) });
    add('executable-functions', { ...ids, name: 'visitor' });
    add('range-events', { type: 'begin', name: 'request 0', rangeId: 1n, hostTimeNs });
    add('memory-events', {
      type: 'buffer-allocate',
      device: 0,
      allocationId: 1n,
      length: 9n,
      hostTimeNs,
    });
    add('dispatch-events', {
      ...ids,
      device: 0,
      rangeId: 1n,
      startTick: tick(program.ns),
      endTick: tick(program.ns + 9),
    });
    session.add('unfinished-dispatches', [], { processId });
  };
  const heapAfter = (minutes) => {
    for (const untilNs = program.ns + minutes * 60e9; program.ns < untilNs; program.flush()) {
      visit(++id);
      for (let request = 0; request < 10; request++, program.work(100e6)) {
        program.threadId++;
        program.range(
          `request ${program.threadId}`,
          () => (program.launch('decode', 1e6), program.wait()),
        );
      }
    }
    collect();
    // A large array comes after all else in the arena.
    const { arena } = program.monitor.current.scopes;
    const probe = arena.array(Uint8Array, 8 << 20);
    arena.release(probe);
    return { heap: process.memoryUsage().heapUsed, arena: probe.byteOffset };
  };
  const [warm, later] = [heapAfter(7), heapAfter(21)];
  // Keeping each process, thread or range would add 3 MB or more.
  assert.ok(later.heap - warm.heap < 1.5e6, `${warm.heap}, then ${later.heap} bytes`);
  // Keeping only each process would add 700 KB here.
  assert.ok(later.arena - warm.arena < 1e5, `${warm.arena}, then ${later.arena} bytes`);
  assert.deepEqual(
    samplesOf(program.metrics(), 'memory_live_bytes').filter(({ value }) => value > 0),
    [],
  );
  assert.equal(program.status().processCount, 1);
});

test("top's screen fits any terminal, and obeys no kernel's name", () => {
  const program = new MonitoredProgram();
  for (let index = 0; index < 200; index++, program.tick()) {
    program.range('\x1b[2Jdecode', () => {
      for (let id = 0; id < 50; id++) program.launch(`\x1b]0;行列${'積'.repeat(id)}\n${id}`, 1e4);
      if (index % 40 === 39) program.launch('rebuild_cache', 1e8);
      program.wait();
    });
  }
  program.rest(1e9);
  const status = program.status();
  for (const [width, height] of [
    [80, 24],
    [60, 14],
    [200, 50],
    [80, 3],
  ]) {
    const lines = statusLines(status, width, height);
    // The kernels' table needs four lines for its first row.
    assert.ok(lines.length <= height && lines.length > height - 4, lines.join('\n'));
    for (const line of lines) assert.ok(widthOf(line) <= width && !/\p{Cc}/u.test(line), line);
  }
  assert.match(statusLines(status, 80, 24).join('\n'), /^SLOW_STEPS: [^]* rebuild_cache$/m);

  for (const folders of [0, 10, 100]) {
    const processes = [{ pid: 7, title: `serve ${'/model'.repeat(folders)}/weights.gguf` }];
    const [, who, blank] = statusLines({ ...status, processes }, 80, 24);
    assert.match(who, /^serve .*weights\.gguf \(pid 7\)$/);
    assert.ok(widthOf(who) <= 80 && blank === '', who);
  }
});
