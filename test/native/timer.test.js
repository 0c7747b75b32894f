// The launch timer under the sanitizers, through AMD's HIP on the virtual GPU. The program and
// libhalprof.so are instrumented. HIP, and the recorder in this process, are not.
import assert from 'node:assert/strict';
import path from 'node:path';
import { describe, test } from 'node:test';
import { includeDir } from 'halprof/paths';
import { hipMachine } from '../support/hip.js';
import { codesOf } from '../support/reading.js';
import { captureOf, deviceFor, start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm } from '../support/rocm.js';
import { ADDRESS, THREAD } from './sanitizers.js';

const SOURCE = path.join(import.meta.dirname, '../hip/timed_runtime.cc');
const families = ['dispatch-events'];

for (const sanitizer of [ADDRESS, THREAD]) {
  const { value: program, skip } = requirement(() => {
    const flags = [...sanitizer.flags, '-O0', `-I${includeDir}`, sanitizer.library()];
    return sanitizer.runtime && rocm('6.3.3').program(SOURCE, { flags });
  });

  /** `counts` resolves once it has ended with no report. */
  function launch(t, device, args) {
    const machine = hipMachine('6.3.3', { gpus: 2, log: false }).env;
    const env = {
      ...machine,
      ...sanitizer.options,
      // HIP has leaks of its own, and its LLVM replaces a thread's signal stack.
      ASAN_OPTIONS: `${ADDRESS.options.ASAN_OPTIONS}:detect_leaks=0:use_sigaltstack=0`,
      TSAN_OPTIONS: `${THREAD.options.TSAN_OPTIONS}:ignore_noninstrumented_modules=0:suppressions=${import.meta.dirname}/timer.supp`,
      LD_PRELOAD: `${sanitizer.runtime}:${machine.LD_PRELOAD}`,
      HALPROF_ENDPOINT: device.childEnv().HALPROF_ENDPOINT,
    };
    const running = start(program, [codeObject(), ...args], { env, signal: t.signal });
    const counts = async () => {
      running.child.stdin.end();
      const { status, stdout, stderr } = await running.ended;
      assert.ok(status === 0 && stderr === '', `exit status ${status}\n${stderr}`);
      return JSON.parse(/\{.*/.exec(stdout)?.[0] ?? '{}');
    };
    return { ...running, counts };
  }

  describe(`${sanitizer.name}: the launch timer`, { skip, timeout: 240_000 }, () => {
    for (const [args, submitted, problems = []] of [
      ['threads=4 gpus=2 launches=100 every=2 pool=4 kernels=5', 400],
      ['scenario=capture mode=1', 15],
      ['scenario=fork every=1', 1],
      ['scenario=misuse mode=1', 2, ['RECORDS_MALFORMED', 'RECORDS_DROPPED']],
    ]) {
      test(args, async (t) => {
        const device = await deviceFor(t);
        const options = { families, flushIntervalMs: 1 };
        const work = () => launch(t, device, args.split(' ')).counts();
        const { result } = await captureOf(device, options, work);
        assert.deepEqual([result.dispatches.submitted, codesOf(result)], [submitted, problems]);
      });
    }

    test('threads, timers and sessions come and go while it is collected', async (t) => {
      const device = await deviceFor(t);
      const running = launch(t, device, ['scenario=churn', 'every=2', 'pool=4']);
      const rounds = async (least) =>
        (await running.printed(new RegExp(`(round\n){${least}}`))).split('\n').length - 1;
      await rounds(1);
      for (let count = 0; count < 10; count++) {
        const options = { families, flushIntervalMs: 1 };
        const { result } = await captureOf(device, options, async (session) => {
          // Meanwhile the rounds from before the session are read.
          await session.flush();
          const seen = await rounds(1);
          await rounds(seen + 3);
        });
        assert.ok(result.dispatches.recorded > 0, JSON.stringify(result));
      }
      const { sampled, failed } = await running.counts();
      assert.ok(sampled > 10 && failed === 0);
    });
  });
}
