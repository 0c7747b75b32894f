// A recorder that stays on, at 20,000 dispatches a second, while it is scraped and watched and
// short-lived processes come and go: node test/bench/soak.js [MINUTES [CASE...]]
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { askForStatus } from '../../dist/record/program/control.js';
import { startRecord, until, worker } from '../record/programs.js';
import { llamaCpp, tinyModel } from '../support/llama.js';
import { rocm, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { figure, median, report } from './report.js';

const RATE = 20_000;
const SAMPLE_MS = 1000;
const SAMPLES_A_SCRAPE = 5;
/** /proc counts CPU time in these. */
const TICKS_A_SECOND = 100;
const MAX_FILES = 4;
const ROTATE = ['--rotate', '8'];
const FLIGHT = ['--flight-recorder', '4', '--dump-above', '50ms'];

/** Each program has its `command`, and may `drive` it until `isOver()`. */
function llamaServer() {
  const socketPath = scratchPath('server.sock');
  const request = async (path, body) => {
    const options = { socketPath, path, method: body ? 'POST' : 'GET', agent: false };
    const [response] = await once(http.request(options).end(JSON.stringify(body)), 'response');
    return (await json(response), response.statusCode);
  };
  // Its cache of prompts would grow to 8 GiB.
  const flags = ['--host', socketPath, '-t', '1', '--cache-ram', '0'];
  return {
    command: llamaCpp().command('llama-server', '-m', tinyModel(), ...flags),
    ready: () => until(async () => (await request('/health').catch(() => 0)) === 200),
    /** `owed()` is how many dispatches it is behind the rate. */
    async drive(isOver, owed) {
      for (let count = 0; !isOver(); count++) {
        if (owed() < 0) await sleep(Math.min(200, (-owed() / RATE) * 1000));
        const prompt = `Request ${count} ${'and more '.repeat(count % 7)}`;
        const body = { prompt, n_predict: 16 + (count % 32), ignore_eos: true, temperature: 0 };
        assert.equal(await request('/completion', body), 200);
      }
    },
  };
}

const jitteredSteps = () => ({
  command: [rocm('7.2').program(path.join(import.meta.dirname, 'soak_steps.hip'))],
});

// A recorder either rotates or is a flight recorder, so all of it takes two runs.
const CASES = {
  rotate: ['llama-server, --rotate', llamaServer, ROTATE],
  flight: ['llama-server, --dump-above', llamaServer, FLIGHT],
  jitter: ['HIP launches with 40% jitter, --rotate', jitteredSteps, ROTATE],
};

/** Runs `command`, and beside it a new process every two seconds. */
function withVisitors(command) {
  const visit = `'${worker.join("' '")}' dispatches=100 >/dev/null`;
  return [
    'sh',
    '-c',
    `while sleep 2 && kill -0 $$; do ${visit}; done & exec "$@"`,
    'sh',
    ...command,
  ];
}

function usageOf(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  const [, kib] = /VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'));
  const cpuSeconds = (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
  return { cpuSeconds, mib: kib / 1024, descriptors: fs.readdirSync(`/proc/${pid}/fd`).length };
}

/** Adds up all that has been written in `folder`, deleted files included. */
function diskMeter(folder) {
  const sizes = new Map();
  return () => {
    const names = fs.readdirSync(folder);
    for (const name of names) {
      const stat = fs.statSync(path.join(folder, name), { throwIfNoEntry: false });
      if (stat) sizes.set(name, stat.size);
    }
    return { files: names.length, bytes: [...sizes.values()].reduce((a, b) => a + b, 0) };
  };
}

/** Resolves with a sample for each second. */
async function soak(program, flags, minutes, cleanUps) {
  const socket = scratchPath('socket');
  const recorder = startRecord({ after: (f) => cleanUps.push(f) }, withVisitors(program.command), {
    env: virtualGpu({ log: false }).env,
    flags: [...flags, '--max-files', String(MAX_FILES), '--listen', socket, '--metrics', '0'],
  });
  const [url] = /http:\S+/.exec(await recorder.said(/serving metrics at .*\n/));
  await program.ready?.();
  const [samples, disk] = [[], diskMeter(path.dirname(recorder.file))];
  const startMs = performance.now();
  const seconds = () => (performance.now() - startMs) / 1000;
  const isOver = () => seconds() >= 60 * minutes;
  const owed = () => {
    const [then, now] = [samples.at(-2), samples.at(-1)];
    if (!then) return 0;
    const since =
      ((now.dispatches - then.dispatches) * (seconds() - now.seconds)) /
      (now.seconds - then.seconds);
    return RATE * seconds() - now.dispatches - since;
  };
  const watch = async () => {
    for (; !isOver(); await sleep(SAMPLE_MS)) {
      if (samples.length % SAMPLES_A_SCRAPE === 0)
        assert.match(await (await fetch(url)).text(), /^halprof_recording 1$/m);
      const status = await askForStatus(socket, 60_000);
      const served = status.processes.at(0);
      const programMib = served && usageOf(served.pid).mib;
      samples.push({
        seconds: seconds(),
        ...status,
        ...usageOf(recorder.child.pid),
        ...disk(),
        programMib,
      });
    }
  };
  await Promise.all([watch(), program.drive?.(isOver, owed)]);
  recorder.child.kill('SIGTERM');
  await recorder.ended;
  return samples;
}

function reportOn(title, samples) {
  // The first quarter is warm-up.
  const [, second, , fourth] = [0, 1, 2, 3].map((quarter) =>
    samples.slice((quarter * samples.length) >> 2, ((quarter + 1) * samples.length) >> 2),
  );
  const [first, last] = [second[0], fourth.at(-1)];
  const gained = (key) => last[key] - first[key];
  console.log(`${title}, for ${figure(last.seconds / 60)} minutes`);
  report('  Rate', gained('dispatches') / gained('seconds'), ' dispatches a second', {
    atLeast: 0.98 * RATE,
  });
  report('  Dropped', last.droppedRecords, ' records', { atMost: 0 });
  report('  Recorder', (100 * gained('cpuSeconds')) / gained('seconds'), '% of a core', {
    atMost: 5,
  });
  for (const [what, key, unit] of [
    ["Recorder's memory", 'mib', 'MiB'],
    ["Recorder's descriptors", 'descriptors', 'open'],
    ["Program's memory", 'programMib', 'MiB'],
  ]) {
    const [early, late] = [second, fourth].map((part) => median(part.map((one) => one[key])));
    const detail = `${figure(early)}, then ${figure(late)} ${unit}`;
    report(`  ${what}, last quarter over second`, late / early, '×', { atMost: 1.05 }, detail);
  }
  if (last.dumps === null)
    report('  Disk', gained('bytes') / gained('dispatches'), ' bytes a dispatch', { atMost: 20 });
  const dumps = last.dumps === null ? '' : `${last.dumps} dumps`;
  report(
    '  Files at once',
    Math.max(...samples.map(({ files }) => files)),
    '',
    { atMost: MAX_FILES },
    dumps,
  );
  assert.deepEqual([last.droppedRecords, last.problems], [0, []]);
}

const [minutes = '0.5', ...names] = process.argv.slice(2);
if (!(Number(minutes) >= 0.1) || names.some((name) => !Object.hasOwn(CASES, name)))
  throw new Error(`Give at least 0.1 minutes, and then any of ${Object.keys(CASES).join(', ')}`);
for (const name of names.length > 0 ? names : Object.keys(CASES)) {
  const [[title, program, flags], cleanUps] = [CASES[name], []];
  try {
    reportOn(title, await soak(program(), flags, Number(minutes), cleanUps));
  } finally {
    for (const cleanUp of cleanUps) cleanUp();
  }
}
