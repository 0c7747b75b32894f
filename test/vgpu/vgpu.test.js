// The virtual GPU is the yardstick of other tests, so its log must agree with AMD's runtime.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import os from 'node:os';
import { describe, test } from 'node:test';
import { run } from '../../scripts/tools.js';
import { requirement } from '../support/requirements.js';
import {
  BARRIER_TIMED_VERSIONS,
  codeObject,
  rocm,
  ROCM_VERSIONS,
  virtualGpu,
} from '../support/rocm.js';

const { EACCES, EBADF, ENOENT } = os.constants.errno;
const BOOTTIME_OFFSET_NS = 5000n * 10n ** 9n;
const timeout = 60_000;

const distance = (a, b) => Math.abs(Number(a - b));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const durationNs = (line) => Number(line.endNs - line.startNs);

/** Runs a program that prints JSON lines, in which strings are 64-bit integers. */
function jsonLines(program, args, env) {
  const revive = (_, value) => (typeof value === 'string' ? BigInt(value) : value);
  const lines = run(program, args, { env, timeout }).trim().split('\n');
  return lines.map((line) => JSON.parse(line, revive));
}

for (const version of ROCM_VERSIONS) {
  const { value: tools, skip } = requirement(() => ({ ...rocm(version), kernels: codeObject() }));
  const start = (name, args, env) => jsonLines(tools.program(name), [tools.kernels, ...args], env);

  describe(`ROCm ${version} on the virtual GPU`, { skip }, () => {
    test('reports the times that the log holds, for every dispatch', () => {
      const gpu = virtualGpu({
        gpus: 2,
        driftPpm: [200, -200],
        tickOffset: [2n ** 53n, 2n ** 63n],
      });
      const args = 'gpus=2 queues=2 threads=2 dispatches=250 slots=64 signals=all times=1';
      const reported = start('hsa_stress', args.split(' '), gpu.env).slice(0, -1);
      const log = gpu.readLog('dispatch');
      const byPacket = new Map(log.map((line) => [`${line.queue}/${line.index}`, line]));
      assert.deepEqual([reported.length, log.length, byPacket.size], [2000, 2000, 2000]);
      assert.equal(new Set(log.map((line) => line.symbol)).size, 5);
      assert.ok(
        log.some((line) => line.privateSegmentBytes) && log.some((line) => line.groupSegmentBytes),
      );
      for (const line of log) assert.equal(line.endTick, gpu.tickAt(line.gpu, line.endNs));

      // The runtime's own conversion is coarse: it fits a line through two clock samples.
      const pairs = reported.map((seen) => [seen, byPacket.get(`${seen.queue}/${seen.index}`)]);
      const error = (measure) => median(pairs.map(([seen, truth]) => measure(seen, truth)));
      assert.ok(error((seen, truth) => Math.abs(durationNs(seen) - durationNs(truth))) < 500);
      assert.ok(
        error((seen, truth) => distance(seen.startNs - BOOTTIME_OFFSET_NS, truth.startNs)) < 1e6,
      );
    });

    test('gives HIP events that span their kernel', () => {
      const gpu = virtualGpu();
      const [{ dispatches, elapsedNs }] = start(
        'hip_module',
        ['timed=5', 'timed_ns=250000'],
        gpu.env,
      );
      const log = gpu.readLog('dispatch');
      assert.equal(log.length, dispatches);
      assert.deepEqual(log.slice(-5).map(durationNs), Array(5).fill(250_000));
      assert.ok(median(elapsedNs) > 249_000, `${elapsedNs}`);
      if (BARRIER_TIMED_VERSIONS.includes(version)) return;
      assert.ok(median(elapsedNs) < 251_000, `${elapsedNs}`);
    });

    for (const sdma of ['1', '0']) {
      test(`moves data correctly with HSA_ENABLE_SDMA=${sdma}`, () => {
        const gpu = virtualGpu();
        const output = start('hip_copies', [], { ...gpu.env, HSA_ENABLE_SDMA: sdma });
        assert.deepEqual(output, [{ checks: 54 }]);
        assert.equal(
          gpu.readLog('copy').some((line) => line.bytes > 2 ** 16),
          sdma === '1',
        );
      });
    }

    test('names the kernels of a <<<>>> program', () => {
      const gpu = virtualGpu();
      assert.match(run(tools.program('demo'), [], { env: gpu.env, timeout }), /Decoded 25 tokens/);
      const relu = gpu.readLog('dispatch').filter((line) => line.symbol === '_Z4reluIDF16_EvPT_');
      assert.equal(relu.length, 100);
      assert.deepEqual(
        [relu[0].grid, relu[0].workgroup],
        [
          [32768, 1, 1],
          [256, 1, 1],
        ],
      );
    });

    test(
      'lets a hung kernel block only its own queue, and keeps the log through a kill',
      { timeout },
      async () => {
        for (const end of ['destroy', 'exit', 'pause']) {
          const gpu = virtualGpu();
          const child = spawn(tools.program('hsa_hang'), [tools.kernels, `end=${end}`], {
            env: gpu.env,
            timeout,
          });
          if (end === 'pause') child.stdout.once('data', () => child.kill('SIGKILL'));
          assert.deepEqual(
            await once(child, 'exit'),
            end === 'pause' ? [null, 'SIGKILL'] : [0, null],
          );
          assert.deepEqual(
            gpu.readLog('hang').map((line) => line.symbol),
            ['never_finish'],
          );
          assert.equal(gpu.readLog('dispatch').length, 10);
        }
      },
    );
  });
}

const probe = requirement(() => rocm(ROCM_VERSIONS[0]).program('kfd_probe'));

describe('a process without ROCm', { skip: probe.skip }, () => {
  const sample = (gpu, gpuId = gpu.devices[0].gpuId) =>
    jsonLines('sh', ['-c', '"$0" "$1"', probe.value, String(gpuId)], gpu.env);

  test('samples the clocks, across exec and fork', () => {
    const gpu = virtualGpu({ gpus: 4, driftPpm: -200, tickOffset: [0n, 1n, 2n, 2n ** 63n] });
    const [parent, inherited, reopened] = sample(gpu, gpu.devices[3].gpuId);
    assert.deepEqual(inherited, { errno: EBADF });
    for (const { beforeNs, afterNs, tick, systemNs, boottimeNs } of [parent, reopened]) {
      assert.ok(gpu.tickAt(3, beforeNs) <= tick && tick <= gpu.tickAt(3, afterNs));
      assert.ok(beforeNs + BOOTTIME_OFFSET_NS <= systemNs && systemNs <= boottimeNs);
    }
  });

  test('meets the fault that was asked for', () => {
    assert.deepEqual(sample(virtualGpu({ fault: 'no-kfd' })), [{ errno: ENOENT }]);
    assert.deepEqual(sample(virtualGpu({ fault: 'no-permission' })), [{ errno: EACCES }]);
    assert.equal(sample(virtualGpu({ fault: 'zero-counter' }))[0].tick, 0n);
    assert.equal(sample(virtualGpu(), 1)[0].tick, 0n, 'as the real driver answers an unknown id');
  });

  test('reads the topology from Node', () => {
    const gpu = virtualGpu({ gpus: 3 });
    const script = `
      const nodes = '/sys/class/kfd/kfd/topology/nodes';
      const read = (node) => Number(fs.readFileSync(path.join(nodes, node, 'gpu_id'), 'utf8'));
      JSON.stringify(fs.readdirSync(nodes).map(read))`;
    const [ids] = jsonLines(process.execPath, ['-p', script], gpu.env);
    assert.deepEqual(ids, [0, ...gpu.devices.map((device) => device.gpuId)]);
  });
});
