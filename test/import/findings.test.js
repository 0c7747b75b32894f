// Findings that traces from real GPUs once gave, and that their owners would have called wrong.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pytorchEvents, pytorchJson, saved } from '../support/peer-traces.js';
import { summaryOf } from '../support/reading.js';

const [US, MS] = [1e3, 1e6];
const times = (count, act) => Array.from({ length: count }, (_, i) => act(i));

/** Plays a program call by call, and returns the path of its PyTorch trace. */
function traced(script, header) {
  const program = { ranges: [], calls: [], kernels: [], copies: [], memory: [] };
  let [ns, doneNs, id, held] = [0, 0, 0, 0];
  const run = (name, atNs, kernelNs) => {
    const start = Math.max(doneNs, atNs);
    program.kernels.push({ name, id, start, end: (doneNs = start + kernelNs) });
  };
  const call = (name, callNs) =>
    program.calls.push({ name, id: ++id, start: ns, end: (ns += callNs) });
  script({
    work: (hostNs) => (ns += hostNs),
    launch: (name, kernelNs, callNs = 4 * US) => [
      call('hipLaunchKernel', callNs),
      run(name, ns, kernelNs),
    ],
    wait: () => call('hipDeviceSynchronize', Math.max(0, doneNs - ns) + US),
    /** Its kernels start while the call is still handing over the later ones. */
    graph(names, kernelNs) {
      call('hipGraphLaunch', names.length * kernelNs);
      for (const name of names) run(name, program.calls.at(-1).start + US, kernelNs);
    },
    allocate: (address, bytes) =>
      program.memory.push({ start: ns, end: ns++, address, bytes, held: (held += bytes) }),
    step(index, body) {
      const start = ns;
      body();
      program.ranges.push({ name: `ProfilerStep#${index}`, start, end: ns++ });
    },
  });
  return saved('trace.json', pytorchJson(pytorchEvents(program), header));
}

const findingsOf = async (input) =>
  (await summaryOf(input)).findings.map(({ code, message }) => `${code}: ${message}`).join('\n');

test('the layers in one launch of a graph are no steps, but launches of it are', async () => {
  const layers = times(60, (i) => ['norm', 'attention', 'mlp'][i % 3]);
  const stepsOf = async (launches) => {
    const file = traced(({ graph, wait }) =>
      times(launches, () => [graph(layers, 50 * US), wait()]),
    );
    return (await summaryOf(file)).steps?.name;
  };
  assert.deepEqual([await stepsOf(1), await stepsOf(8)], [undefined, '60 launches']);
});

test("a model's head does not make its last layer a slow step", async () => {
  const withHeadIn = (slow) =>
    traced(({ launch }) => {
      times(12, (layer) => {
        launch('attention', MS);
        if (layer === slow) launch('head', 9 * MS);
        times(9, (i) => launch(`mlp${i}`, 100 * US));
      });
    });
  assert.equal(await findingsOf(withHeadIn(11)), '');
  assert.match(await findingsOf(withHeadIn(5)), /^SLOW_STEPS: .*head/);
});

test('a few microseconds are no finding, however short the run', async () => {
  const withExtra = (ns) =>
    traced(({ step, launch, wait }) =>
      times(20, (i) => step(i, () => [launch('k', 50 * US + (i === 9 ? ns : 0)), wait()])),
    );
  assert.equal(await findingsOf(withExtra(40 * US)), '');
  assert.match(await findingsOf(withExtra(400 * US)), /^SLOW_STEPS/);
});

test('first launches that load code do not make a program launch-bound', async () => {
  const withLaunchesOf = (ns) =>
    traced(({ launch }) => times(30, (i) => launch(`k${i}`, 5 * US, ns)));
  assert.equal(await findingsOf(withLaunchesOf(4 * MS)), '');
  assert.match(await findingsOf(withLaunchesOf(60 * US)), /^LAUNCH_BOUND/);
});

test('a cache that the layers of one step fill is no leak, and one that steps fill is', async () => {
  const fill = ({ launch, wait, allocate }, i) => [
    allocate(4096 * (i + 1), 1 << 24),
    launch('k', MS),
    wait(),
  ];
  const inOneStep = traced((p) => p.step(0, () => times(40, (i) => fill(p, i))));
  const freed = traced((p) => [
    times(40, (i) => fill(p, i)),
    times(40, (i) => p.allocate(4096 * (i + 1), -(1 << 24))),
  ]);
  const overSteps = traced((p) => times(40, (i) => p.step(i, () => fill(p, i))));
  assert.deepEqual([await findingsOf(inOneStep), await findingsOf(freed)], ['', '']);
  assert.match(await findingsOf(overSteps), /^LEAK/);
});

test('a rank that is slow on the host is said to be', async () => {
  const ranks = [0, 0, 5 * MS].map((hostNs, rank) =>
    traced(
      ({ step, work, launch, wait }) =>
        times(6, (i) => step(i, () => [work(hostNs), launch('k', 9 * MS), wait()])),
      { distributedInfo: { rank } },
    ),
  );
  assert.match(
    await findingsOf(ranks),
    /rank 2: .* most of all on the host after hipDeviceSynchronize\./,
  );
});
