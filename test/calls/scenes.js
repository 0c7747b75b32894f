// Records a scene of hip_calls.hip, and reads its capture back.
import assert from 'node:assert/strict';
import { HALPROF, summaryOf } from '../support/reading.js';
import { recordsOf, start } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';

export const SOURCE = `${import.meta.dirname}/hip_calls.hip`;

/** `{ value: the command line before a scene's options, skip }` for a release. */
export const sceneProgram = (version) =>
  requirement(() => [rocm(version).program(SOURCE), codeObject()]);

export const linesOf = (stdout) => stdout.split('\n').filter(Boolean).map(JSON.parse);

/** A capture's calls, each with its `name`, and the `dispatches` and `copies` that cite it. */
export async function callsOf(file) {
  const names = new Map((await recordsOf(file, 'call-names')).map((n) => [n.nameId, n.name]));
  const dispatches = await recordsOf(file, 'dispatch-events');
  const copies = (await recordsOf(file, 'queue-device-events')).filter((e) => e.type === 'copy');
  const calls = (await recordsOf(file, 'api-calls')).map((call) => ({
    ...call,
    name: names.get(call.nameId),
    dispatches: dispatches.filter(({ callId }) => callId === call.callId),
    copies: copies.filter(({ callId }) => callId === call.callId),
  }));
  calls.sort((a, b) => Number(a.startNs - b.startNs));
  return { calls, dispatches, copies };
}

export async function recordScene(command, { flags = [], env = {}, gpu = {} } = {}) {
  const file = scratchPath();
  const machine = virtualGpu(gpu);
  const { status, stdout, stderr } = await start(
    HALPROF,
    ['record', '-o', file, ...flags, '--', ...command],
    { env: { ...machine.env, ...env } },
  ).ended;
  assert.equal(status, 0, stderr);
  const summary = await summaryOf(file);
  const problems = summary.problems.map(({ code }) => code);
  return { file, machine, printed: linesOf(stdout), summary, problems, ...(await callsOf(file)) };
}
