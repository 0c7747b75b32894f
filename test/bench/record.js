// What `halprof record` adds to a whole run, with its defaults, on ROCm 7.2 and the virtual GPU:
// node test/bench/record.js [cpu] [memory] [long] [drops] [bytes]
import fs from 'node:fs';
import { compressChunkSync } from '../../dist/format/chunk-compression.js';
import { encodeChunk } from '../../dist/format/chunk-encoder.js';
import { llamaCpp, tinyModel } from '../support/llama.js';
import { seededRandom } from '../support/random.js';
import { HALPROF, summaryOf, withCapture } from '../support/reading.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { peerTools } from './peer-tools.js';
import { figure, interleaved, report } from './report.js';
import { wholeRun } from './whole-run.js';

const env = { ...virtualGpu({ log: false }).env, NODE_EXTRA_CA_CERTS: undefined };
const program = rocm('7.2').program(`${import.meta.dirname}/hsa_submit.cc`);
const flood = (dispatches) => [program, codeObject(), 'mode=flood', `dispatches=${dispatches}`];
const file = scratchPath();
const recording = (command) => {
  fs.rmSync(file, { force: true });
  return [HALPROF, 'record', '-o', file, '--', ...command];
};

/** The median of what each tool adds to `key`, by name, and of what the `others` measure. */
async function added(key, dispatches, rounds, { peers = peerTools, others } = {}) {
  const command = flood(dispatches);
  const tools = [{ name: 'halprof', run: (words) => wholeRun(recording(words), env) }, ...peers];
  const results = await interleaved(rounds, {
    plain: async () => (await wholeRun(command, env))[key],
    ...Object.fromEntries(
      tools.map((tool) => [tool.name, async () => (await tool.run(command, env))[key]]),
    ),
    ...others,
  });
  for (const { name } of tools) results[name] -= results.plain;
  return results;
}

const addedByPeers = (values, unit) =>
  Promise.all(
    peerTools.map((peer) => peer.outcome(() => `adds ${figure(values[peer.name])}${unit}`)),
  );

async function onceWithPeers(command, describe) {
  for (const peer of peerTools) await peer.run(command, env);
  return Promise.all(peerTools.map((peer) => peer.outcome(describe)));
}

/** The virtual GPU's kernels last exactly as long every time, which no real one's do. */
function withJitter({ count, stride, bytes }, random) {
  const ticks = new BigUint64Array(new Uint8Array(bytes).buffer);
  for (let at = 0; at < (count * stride) / 8; at += stride / 8) {
    const duration = Number(ticks[at + 1] - ticks[at]);
    ticks[at] += BigInt(Math.round(0.4 * duration * (2 * random() - 1)));
    ticks[at + 1] = ticks[at] + BigInt(Math.round(duration * (0.6 + 0.8 * random())));
  }
  return { count, stride, bytes: new Uint8Array(ticks.buffer) };
}

const ROWS = {
  async cpu() {
    const empty = scratchPath('empty.mjs');
    fs.writeFileSync(empty, '');
    const bare = async () => (await wholeRun([process.execPath, empty], env)).cpuSeconds;
    const seconds = await added('cpuSeconds', 12, 31, { others: { bare } });
    const own = `${figure(seconds.halprof)} s against ${figure(seconds.bare)}`;
    const detail = [own, ...(await addedByPeers(seconds, ' s'))].join('; ');
    const ratio = seconds.halprof / seconds.bare;
    report('CPU added to 12 dispatches', ratio, '× a bare Node start', { atMost: 3 }, detail);
  },

  async memory() {
    const peak = await added('peakMiB', 50_000, 5);
    const detail = (await addedByPeers(peak, ' MiB')).join('; ');
    report('Peak memory added, 50,000 kernels', peak.halprof, ' MiB', { atMost: 65 }, detail);
  },

  async long() {
    const { halprof } = await added('peakMiB', 10_000_000, 1, { peers: [] });
    const detail = `${(await summaryOf(file)).dispatches.dropped} dropped`;
    report('Peak memory added, 10 million kernels', halprof, ' MiB', { atMost: 90 }, detail);
  },

  async drops() {
    let incomplete = 0;
    for (let run = 0; run < 20; run++) {
      await wholeRun(recording(flood(1_000_000)), env);
      incomplete += Number(!(await summaryOf(file, { toNs: 1 })).complete);
    }
    const peers = await onceWithPeers(flood(1_000_000));
    const [what, unit] = ['A million empty kernels, flat out', ' of 20 runs lost any'];
    report(what, incomplete, unit, { atMost: 0 }, peers.join('; '));
  },

  async bytes() {
    const bench = ['-m', tinyModel(), '-p', '256', '-n', '1024', '-r', '1', '-t', '1'];
    const command = llamaCpp().command('llama-bench', ...bench);
    const size = ({ bytes, kernels }) => `takes ${figure(bytes / kernels)} without jitter`;
    const peers = await onceWithPeers(command, size);
    await wholeRun(recording(command), env);
    const random = seededRandom(1);
    const byType = {};
    let dispatches = 0;
    await withCapture(file, async ({ source }) => {
      for await (const { payload, ...fields } of source.read()) {
        const timed = fields.type === 'dispatch-events';
        const chunk = encodeChunk(fields, timed ? withJitter(payload, random) : payload);
        byType[fields.type] = (byType[fields.type] ?? 0) + compressChunkSync(chunk).length;
        if (timed) dispatches += payload.count;
      }
    });
    const shares = Object.entries(byType).sort(([, a], [, b]) => b - a);
    const largest = shares.slice(0, 5).map(([type, n]) => `${figure(n / dispatches)} in ${type}`);
    report(
      `llama.cpp with 40% jitter, ${figure(dispatches)} dispatches`,
      shares.reduce((sum, [, bytes]) => sum + bytes, 0) / dispatches,
      ' bytes a dispatch',
      { atMost: 12 },
      [largest.join(', '), ...peers].join('; '),
    );
  },
};

console.log('On a virtual GPU: these are host-side costs only.');
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS))
  await ROWS[name]();
