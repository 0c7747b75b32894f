// `halprof record` in front of AMD's own ROCTx.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../../scripts/tools.js';
import { summaryOf } from '../support/reading.js';
import { record, recordsOf } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';

for (const version of ['6.4', '7.2']) {
  const { value, skip } = requirement(() => [rocm(version).program('hip_roctx'), codeObject()]);

  test(`ROCTx of ROCm ${version} works as it does alone, and is recorded`, { skip }, async () => {
    const { file, status, stdout, stderr } = record(value, { env: virtualGpu().env });
    assert.equal(status, 0, stderr);
    assert.equal(stdout, run(value[0], value.slice(1), { env: virtualGpu().env }));
    assert.ok(stdout.match(/^traced/gm).length >= 7, 'the calls reach the library');
    assert.deepEqual((await summaryOf(file)).problems, []);

    const events = await recordsOf(file, 'range-events');
    const nameOf = (id) => events.find(({ rangeId, name }) => rangeId === id && name)?.name;
    assert.deepEqual(
      events
        .sort((a, b) => Number(a.hostTimeNs - b.hostTimeNs))
        .map(({ type, rangeId }) => `${type} ${nameOf(rangeId)}`),
      [
        ...['begin step', 'begin layer', 'mark halfway', 'end layer', 'end step'],
        ...['begin request', 'end request'],
      ],
    );
    const dispatches = await recordsOf(file, 'dispatch-events');
    assert.deepEqual(
      dispatches.map(({ workgroupCount, rangeId }) => [workgroupCount[0], nameOf(rangeId)]).sort(),
      [undefined, 'step', 'layer', 'step', undefined, 'request', undefined, undefined].map(
        (name, index) => [index + 1, name],
      ),
    );
  });

  test(`a script that replaces LD_PRELOAD is a problem on ROCm ${version}`, { skip }, async () => {
    const { env } = virtualGpu();
    const { file } = record(['env', `LD_PRELOAD=${env.LD_PRELOAD}`, ...value], { env });
    const { problems, dispatches } = await summaryOf(file);
    assert.deepEqual(
      [problems.map(({ code }) => code), dispatches.recorded],
      [['RANGES_UNSEEN'], 8],
    );
    assert.match(problems[0].message, /hip_roctx.*\$LD_PRELOAD/);
    const unwanted = record(value, { env, flags: ['--no-preload'] });
    assert.deepEqual((await summaryOf(unwanted.file)).problems, []);
  });
}
