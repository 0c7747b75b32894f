// A serving program on AMD's runtime, with every fault planted, and its clean twin.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { halprof } from '../support/reading.js';
import { record } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { rocm, virtualGpu } from '../support/rocm.js';
import { unstarvedSummary } from '../support/serve.js';

const { value: serve, skip } = requirement(() => rocm('7.2').program('serve'));

/** Records three ranks, each on a GPU of its own. */
function job(...args) {
  const rank = `RANK=$rank WORLD_SIZE=3 HIP_VISIBLE_DEVICES=$rank "$@"`;
  const script = `for rank in 0 1 2; do ${rank} & done; wait`;
  const { env } = virtualGpu({ gpus: 3, log: false });
  const { file, status, stderr } = record(['sh', '-c', script, 'sh', serve, ...args], { env });
  assert.equal(status, 0, stderr);
  return file;
}

describe('a token server on the virtual GPU', { skip }, () => {
  test('the first screen answers six questions, with no flag', () => {
    const { stdout } = halprof(['summary', job('all', 'steps=120')], {
      env: { ...process.env, COLUMNS: '120' },
    });
    const screen = stdout.split('\n').slice(0, 40).join(' ').replace(/\s+/g, ' ');
    for (const answer of [
      /SLOW_STEPS [^$]* steps \(\d*9, [^$]* in timed_rebuild_cache/,
      /STALL [^$]* from load_adapter\(\), in the range load adapter/,
      /RECURRING_WAIT [^$]* hipMemcpyWithStream from check_stop_words\(\)/,
      /Top kernel: timed_matmul\. 83\.3% of its time is in grid 512×1×1/,
      /LEAK [^$]* grow_kv_cache\(\)[^$]* MiB\/s: 7\.50 MiB in 120 allocations/,
      /SLOW_RANK [^$]* by rank 2: [^$]* timed_attention/,
      /EXPOSED_COMMUNICATION [^$]* None of it overlaps/,
    ])
      assert.match(screen, answer);
  });

  test('its clean twin has no findings, and hides its communication', async () => {
    const { complete, findings, leaks, steps, overlap, idle, devices } = await unstarvedSummary(
      () => job('steps=120'),
    );
    assert.deepEqual([complete, findings, leaks], [true, [], []]);
    assert.deepEqual([steps.name, steps.count, steps.warmUp], ['decode', 360, 3]);
    assert.ok(overlap.every((row) => row.exposedCommunicationNs < row.communicationNs));
    for (const { device, spanNs, busyNs } of devices) {
      const rows = idle.filter((row) => row.device === device);
      assert.ok(rows.every(({ cause }) => cause !== 'unknown'));
      assert.equal(
        rows.reduce((ns, row) => ns + row.totalNs, 0),
        spanNs - busyNs,
      );
    }
  });
});
