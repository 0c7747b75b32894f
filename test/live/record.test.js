// A recorder that stays on, as its users meet it: through Prometheus, tmux and its dumps.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { controlRecorder } from 'halprof';
import { root, run } from '../../scripts/tools.js';
import { example } from '../embed/programs.js';
import { scratchFolder, startGroup, startRecord, until } from '../record/programs.js';
import { HOSTILE_NAMES } from '../support/hostile-names.js';
import { HALPROF, halprof, summaryOf } from '../support/reading.js';
import { record } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { codeObject, rocm, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';
import { assertNear, debianTools, MonitoredProgram, samplesOf } from './tools.js';

const { value: [stepper, tools] = [], skip } = requirement(() => [
  [rocm('6.3.3').program(path.join(import.meta.dirname, 'stepper.cc')), codeObject()],
  debianTools(),
]);

/** `steps(...words)` has the program run those, and waits for it. */
function startStepper(t, flags) {
  const socket = scratchPath('socket');
  const options = { env: virtualGpu({ log: false }).env, flags: ['--listen', socket, ...flags] };
  const recorder = startRecord(t, stepper, options);
  let count = 0;
  const steps = (...words) => {
    recorder.child.stdin.write(`${words.join(' ')}\n`);
    return recorder.printed(new RegExp(`step ${(count += words.length)}\\n`));
  };
  return { ...recorder, socket, steps };
}

function checkWithPromtool(input) {
  const { status, stdout, stderr } = spawnSync(tools.path('promtool'), ['check', 'metrics'], {
    input,
  });
  assert.deepEqual([status, `${stdout}${stderr}`], [0, '']);
}

/** Returns what asks it a question of its HTTP API. */
async function startPrometheus(t, target) {
  const folder = scratchFolder();
  const config = {
    global: { scrape_interval: '1s', evaluation_interval: '1s' },
    rule_files: [example('alerts.yml')],
    scrape_configs: [{ job_name: 'halprof', static_configs: [{ targets: [target] }] }],
  };
  fs.writeFileSync(`${folder}/config.yml`, JSON.stringify(config));
  const flags = [`--config.file=${folder}/config.yml`, `--storage.tsdb.path=${folder}/data`];
  const server = startGroup(t, [
    tools.path('prometheus'),
    ...flags,
    '--web.listen-address=127.0.0.1:0',
  ]);
  await server.said(/ready to receive web requests/);
  const listening = /"Listening on" address=(\S+)\s/;
  const [, address] = listening.exec(await server.said(listening));
  return async (question) =>
    (await (await fetch(`http://${address}/api/v1/${question}`)).json()).data;
}

test("Prometheus scrapes the summary's figures, over two sessions", { skip }, async (t) => {
  const server = startStepper(t, ['--metrics', '0', '--step', 'dec*']);
  const url = new URL(/http:\S+/.exec(await server.said(/serving metrics at .*\n/))[0]);
  assert.equal(url.hostname, '127.0.0.1');
  const ask = await startPrometheus(t, url.host);
  const valueOf = async (query) =>
    Number((await ask(`query?query=${encodeURIComponent(query)}`)).result.at(0)?.value[1]);
  await server.steps(...Array(10).fill(2000));
  await controlRecorder('stop', { socket: server.socket });
  assert.match(await (await fetch(url)).text(), /^halprof_recording 0$/m);
  const second = await controlRecorder('start', { socket: server.socket });
  await server.steps(...Array(10).fill(200));
  await until(async () => (await valueOf('halprof_step_seconds_count')) === 19);

  const text = await (await fetch(url)).text();
  checkWithPromtool(text);
  for (const [name] of fs.readFileSync(example('alerts.yml'), 'utf8').matchAll(/halprof_\w+/g))
    await until(async () => (await valueOf(`count(${name})`)) > 0);
  assert.deepEqual(
    (await ask('rules')).groups[0].rules.flatMap((rule) => rule.lastError ?? []),
    [],
  );
  // A scrape that is late leaves the series stale until the next.
  const bucket = 'halprof_kernel_seconds_bucket{kernel="timed_wait",le="0.001"}';
  await until(async () => (await valueOf(bucket)) === 10);
  assert.equal((await fetch(new URL('/', url))).status, 404);
  const taken = record(['echo', 'started'], { flags: ['--metrics', url.host] });
  assert.deepEqual([taken.status, taken.stdout], [2, '']);
  assert.match(taken.stderr, /cannot serve metrics at .* in use/);

  server.child.kill('SIGTERM');
  await server.ended;
  const { kernels, steps, devices, memory } = await summaryOf([server.file, second]);
  const [{ value: kernelSeconds }] = samplesOf(text, 'kernel_seconds_sum');
  assert.ok(Math.abs(kernelSeconds / (kernels[0].totalNs / 1e9) - 1) < 1e-3);
  const [{ value: stepSeconds }] = samplesOf(text, 'step_seconds_sum');
  const [{ value: busy }] = samplesOf(text, 'device_busy_seconds_total');
  assert.ok(Math.abs(busy / (devices[0].busyNs / 1e9) - 1) < 1e-2);
  assertNear(stepSeconds, steps.totalNs / 1e9, 'steps');
  assert.deepEqual(
    samplesOf(text, 'memory_live_bytes')
      .map(({ value }) => value)
      .sort(),
    memory.map(({ totalLiveBytes }) => totalLiveBytes).sort(),
  );
});

test('promtool takes any kernel name, and each alert fires only when it should', { skip }, () => {
  const program = new MonitoredProgram();
  for (const name of HOSTILE_NAMES) program.range(name, () => program.launch(name, 1e4), 'step');
  program.rest(1e9);
  checkWithPromtool(program.metrics());
  assert.equal(
    program.metrics().match(/^halprof_kernel_seconds_count/gm).length,
    HOSTILE_NAMES.length,
  );
  run(tools.path('promtool'), ['test', 'rules', path.join(import.meta.dirname, 'alert-cases.yml')]);
});

test(
  'a slow step and a hung kernel are dumped, and top shows them in tmux',
  { skip },
  async (t) => {
    const server = startStepper(t, [
      '--flight-recorder',
      '1',
      '--dump-above',
      '900ms',
      '--step',
      'decode',
    ]);
    await server.steps(1_000_000, 100, 100, 950_000, 100);
    const [, slow] = /wrote (.*): step 3 /.exec(await server.said(/\(decode\) took .*\n/));
    const { slowest } = (await summaryOf(slow, { step: 'decode' })).steps;
    assert.deepEqual([slowest[0].index, Math.round(slowest[0].busyNs / 1e7)], [3, 95]);

    const socket = scratchPath('tmux');
    const tmux = (...args) =>
      run(tools.path('tmux'), ['-S', socket, '-f', '/dev/null', '-u', ...args], { env: tools.env });
    const line = `"${process.execPath}" "${HALPROF}" top "${server.socket}"; echo "left with $?"; cat`;
    tmux('new-session', '-d', '-x', '80', '-y', '24', 'sh', '-c', line);
    t.after(() => tmux('kill-server'));
    const shows = (pattern) => until(() => pattern.exec(tmux('capture-pane', '-p'))?.input);
    await shows(/^Steps, last \d+ s: 4 of decode; p50 .* max /m);
    await server.steps('hang');
    const screen = await shows(/^never_finish \(pid \d+\) has not finished after/m);
    assert.match(
      screen,
      /^Recording for 0:\d\d:\d\d: 5 dispatches, 0 dropped, \d dumps?\.\nstepper /,
    );
    assert.match(screen, /^ +0 +[\d.]+% +[█·]{20} .* gfx90a$/m);
    tmux('send-keys', 'q');
    assert.doesNotMatch(await shows(/left with 0/), /Recording/);

    await until(async () => {
      const { file, oldestRunning } = JSON.parse(
        halprof(['control', server.socket, 'status']).stdout,
      );
      assert.equal(oldestRunning.name, 'never_finish');
      return (await summaryOf(file)).unfinished.at(0)?.name === 'never_finish';
    });
    assert.match(
      halprof(['top', server.socket, '--once']).stdout,
      /^Recording for [^]*never_finish/,
    );
  },
);

test('a slow last step is dumped, and steps that never come are mentioned', { skip }, async () => {
  const options = (...flags) => ({
    env: virtualGpu({ log: false }).env,
    input: '100 100 100 30000',
    flags: ['--flight-recorder', '1', '--dump-above', '29ms', ...flags],
  });
  const { file, stderr } = record(stepper, options());
  assert.match(stderr, /step \d .* took/);
  const last = [...stderr.matchAll(/wrote (.*?):/g)].at(-1)[1];
  assert.equal((await summaryOf(last)).dispatches.recorded, 4);
  const mistaken = record(stepper, options('--step', 'decod'));
  assert.match(mistaken.stderr, /no range that ended matches --step 'decod'/);
  assert.deepEqual([fs.existsSync(file), fs.existsSync(mistaken.file)], [true, false]);
});

test('a JavaScript program asks the recorder that started it for a dump', async () => {
  const source =
    "import { controlRecorder } from 'halprof'; console.log(await controlRecorder('dump'))";
  const command = [process.execPath, '--input-type=module', '-e', source];
  const { stdout, file } = record(command, { cwd: root, flags: ['--flight-recorder', '1'] });
  assert.deepEqual([stdout, fs.existsSync(file)], [`${file}\n`, true]);
  await assert.rejects(controlRecorder('dump'), { code: 'FAILED_PRECONDITION' });
  await assert.rejects(controlRecorder('flush'), /'start', 'stop' or 'dump'/);
});

test('what cannot work is refused before the command starts', () => {
  for (const [flags, message] of [
    [['--dump-above', '1s'], /needs --flight-recorder/],
    [['--step', 'decode'], /is for --dump-above, --metrics or --listen/],
    [['--metrics', 'http://127.0.0.1:1'], /must be PORT or HOST:PORT/],
    [['--metrics', '70000'], /65535 at most/],
  ]) {
    const { status, stdout, stderr } = record(['echo', 'started'], { flags });
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, message);
  }
});
