/* global document, getComputedStyle */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { bytes, duration, integer } from '../../dist/base/units.js';
import { quantityOf } from '../../dist/report/page/tables.js';
import { chromium, withPage } from '../support/browser.js';
import { gpuSession } from '../support/gpu-session.js';
import { HOSTILE_NAMES, hostileCapture } from '../support/hostile-names.js';
import { seededRandom } from '../support/random.js';
import { halprof, summaryOf } from '../support/reading.js';
import { requirement } from '../support/requirements.js';
import { scratchPath } from '../support/scratch.js';
import { syntheticServer } from '../support/synthetic-server.js';
import { trainingCapture } from '../support/training-capture.js';

const { value: browser, skip } = requirement(chromium);
const WINDOW = { width: 1200, height: 1412 };
const PHONE = { width: 360, height: 740, dark: true };
const server = syntheticServer().write(path.join(path.dirname(scratchPath()), 'synthetic.halprof'));

function reportOf(capture, ...flags) {
  const page = scratchPath('report.html');
  const { status, stderr } = halprof(['report', path.basename(capture), '-o', page, ...flags], {
    cwd: path.dirname(capture),
  });
  assert.equal(status, 0, stderr);
  return page;
}

/** Runs in the page. Positions are read against the labels of the axes, as a person would. */
function contents() {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const texts = (...query) => all(...query).map((node) => node.textContent.trim());
  const box = (node) => node.getBoundingClientRect();
  const middle = (node) => [box(node).x + box(node).width / 2, box(node).y + box(node).height / 2];
  const reading = (figure, axis, at) => {
    const ticks = all(`.${'xy'[axis]}-axis .tick`, figure).filter((tick) => box(tick).width > 0);
    const [a, b] = ticks.slice(-2).map((tick) => [middle(tick)[axis], parseFloat(tick.innerText)]);
    return a[1] + ((at - a[0]) * (b[1] - a[1])) / (b[0] - a[0]);
  };
  const drawn = (shape) => {
    const frame = box(shape.ownerSVGElement);
    const { width, height, right } = box(shape);
    return width > frame.width / 2 && height > 2 && right <= frame.right + 2;
  };
  const figureOf = (node) => node.closest('figure');
  const brightness = (colour) => colour.match(/\d+/g).reduce((sum, part) => sum + +part, 0) / 3;
  const { color, backgroundColor } = getComputedStyle(document.body);
  return {
    title: document.title,
    verdict: document.querySelector('.verdict').innerText,
    headings: texts('h2'),
    findings: texts('.findings p'),
    commands: texts('.findings .command'),
    facts: texts('.facts dd'),
    slowSteps: all('.point').map((point) => [
      point.dataset.tip,
      ...[0, 1].map((axis) => reading(figureOf(point), axis, middle(point)[axis])),
    ]),
    steps: texts('.panel:not([hidden]) h4'),
    marks: all('.panel:not([hidden]) .marks, #idle-time .marks').map((mark) => [
      mark.dataset.tip,
      ...['left', 'right'].map((side) => reading(figureOf(mark), 0, box(mark)[side])),
    ]),
    plots: all('.plot').map((plot) => [
      plot.querySelector('figcaption').innerText.trim(),
      drawn(plot.querySelector('.line, .area')),
    ]),
    ticks: texts('.tick'),
    kernels: all('#kernels .table:first-of-type td.name').map((cell) =>
      (cell.querySelector('details') ?? cell).lastChild.textContent.trim(),
    ),
    shown: all('#kernels .table:first-of-type td.name').map((cell) => cell.innerText),
    histograms: all('.histogram path').map(drawn),
    overflows: document.documentElement.scrollWidth > document.documentElement.clientWidth,
    scrolling: all('.scroll').filter((box) => box.scrollWidth > box.clientWidth).length,
    injected: all('script, img, [onload], [onerror]').length - 1,
    colours: [color, backgroundColor].map(brightness),
  };
}

/** Runs in the page: clicks a button of a section, or types in its filter. Returns its first table. */
function operate(section, action) {
  const root = document.getElementById(section);
  const button = [...root.querySelectorAll('button')].find((b) => b.innerText.startsWith(action));
  if (button) button.click();
  else Object.assign(root.querySelector('input'), { value: action }).oninput();
  const rows = root.querySelector('tbody').querySelectorAll('tr:not([hidden])');
  return [...rows].map((row) => row.cells[0].innerText);
}

const near = (actual, expected, within) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected}`);

function assertSlowSteps({ slowSteps }, { steps }) {
  assert.equal(slowSteps.length, 7);
  for (const [i, [tip, atMs, ms]] of slowSteps.entries()) {
    const { index, startNs, wallNs } = steps.slowest[i];
    assert.ok(tip.startsWith(`Step ${index} took ${duration(wallNs)}: +`), tip);
    near(atMs, startNs / 1e6, 3);
    near(ms, wallNs / 1e6, 0.15);
  }
}

test('the report says and draws why a server was slow, and loads nothing', { skip }, async () => {
  const summary = await summaryOf(server);
  await withPage(browser, reportOf(server), WINDOW, async ({ evaluate, screenshot, events }) => {
    // REPORT_PICTURE=docs/report.png renews the manual's picture.
    if (process.env.REPORT_PICTURE)
      fs.writeFileSync(process.env.REPORT_PICTURE, await screenshot());
    const page = await evaluate(contents);
    assert.match(page.verdict, /^Complete/);
    const opening = ['Findings', 'Steps', 'Slow step and median step', 'Idle time', 'Memory'];
    assert.deepEqual(page.headings.slice(0, 5), opening);
    assert.ok(summary.findings.length >= 3);
    assert.deepEqual(
      [page.findings, page.commands],
      [
        summary.findings.map(({ message }) => message),
        summary.findings.flatMap(({ code, next }) =>
          code === 'LEAK' ? [] : next.replace(server, 'synthetic.halprof'),
        ),
      ],
    );
    assertSlowSteps(page, summary);

    const marks = ({ marks }, start) => marks.filter(([tip]) => tip.startsWith(start));
    assert.match(page.steps.join(), /^Step \d*7: 5\.\d+ ms.*,Step \d+, a median one: 2\.4\d ms/s);
    const [[tip, fromMs, toMs], ...others] = marks(page, 'sort_cache<int>');
    assert.deepEqual([others, marks(page, 'rms_norm').length], [[], 2]);
    near(toMs - fromMs, parseFloat(tip.split(': ')[1]), 0.02);
    near(fromMs, 1.07, 0.1);
    assert.deepEqual([marks(page, 'forward').length, marks(page, 'decode')], [2, []]);
    const [[, fromPercent, toPercent]] = marks(page, 'after-wait');
    const waits = summary.idle.filter(({ cause }) => cause === 'after-wait');
    const waitedNs = waits.reduce((ns, { totalNs }) => ns + totalNs, 0);
    near(toPercent - fromPercent, (100 * waitedNs) / summary.devices[0].spanNs, 0.2);

    assert.deepEqual(page.plots.slice(1, 3), [
      [`keep_logits() leaks ${bytes(summary.leaks[0].bytesPerSecond)}/s · Device 0`, true],
      ['load_weights() Device 0', true],
    ]);
    for (const tick of page.ticks) assert.match(tick, /^[\d.]+(%| [nµm]?s| ([KMG]i)?B)$/);

    await evaluate(operate, 'slow-step-and-median-step', 'Step 150');
    const [[, stallFromMs, stallToMs]] = marks(await evaluate(contents), 'hipMalloc: 14');
    assert.ok(stallFromMs < 0.1 && stallToMs > 14);

    assert.deepEqual([page.overflows, page.scrolling], [false, 0]);
    assert.ok(page.colours[0] < 60 && page.colours[1] > 200);
    const noted = events.filter(({ method }) =>
      /requestWillBeSent$|entryAdded|Thrown/.test(method),
    );
    assert.deepEqual(
      noted.map(({ method }) => method),
      ['Network.requestWillBeSent'],
    );
  });
});

test('on a dark phone the plots read the same, and only tables scroll', { skip }, async () => {
  await withPage(browser, reportOf(server), PHONE, async ({ evaluate }) => {
    const page = await evaluate(contents);
    assertSlowSteps(page, await summaryOf(server));
    assert.equal(page.overflows, false);
    assert.ok(page.colours[0] > 200 && page.colours[1] < 60);
  });
});

test('--step and --range choose what the page shows', () => {
  const text = (...flags) => fs.readFileSync(reportOf(server, ...flags), 'utf8');
  assert.match(text('--step', 'sample'), /240 of the ranges sample/);
  assert.match(text('--range', 'forward'), /hipLaunchKernel/);
  const sampling = text('--range', 'sample');
  assert.match(sampling, /hipStreamSynchronize/);
  assert.doesNotMatch(sampling, /hipLaunchKernel|sort_cache/);
});

test('kernels have histograms, and each device has its plots', { skip }, async () => {
  const capture = trainingCapture().write();
  const { kernels } = await summaryOf(capture);
  await withPage(browser, reportOf(capture), WINDOW, async ({ evaluate }) => {
    const page = await evaluate(contents);
    assert.deepEqual(
      page.kernels.map((name, i) => [name, page.histograms[i]]),
      kernels.map(({ name }) => [name, true]),
    );
    const plots = ['busy', 'live buffer memory', 'power.socket'];
    assert.deepEqual(
      page.plots.filter(([title]) => title.startsWith('Device')),
      plots.flatMap((plot) => [0, 1].map((n) => [`Device ${n}, ${plot}`, true])),
    );
  });
});

test('tables sort by quantity and filter, and long names look different', { skip }, async () => {
  // Kernel i takes about 3^i ns, which crosses every unit, and is launched 20 - i times.
  const filler = 'very_long_'.repeat(40);
  const rows = Array.from({ length: 20 }, (_, i) =>
    Array(20 - i).fill([`${filler}v${i}x_${filler}`, 1, 1 + 3 ** i]),
  );
  const capture = gpuSession().dispatch(rows.flat()).end().write();
  await withPage(browser, reportOf(capture), WINDOW, async ({ evaluate }) => {
    const after = async (action) =>
      (await evaluate(operate, 'kernels', action)).map((name) => +/v(\d+)x/.exec(name)[1]);
    const rising = rows.map((_, i) => i);
    assert.deepEqual(await after('Count'), rising.slice(0, 12));
    assert.deepEqual(await after('Show all 20'), rising);
    assert.deepEqual(await after('Max'), rising.toReversed());
    assert.deepEqual(await after('Max'), rising);
    assert.deepEqual(await after('7X long'), [7, 17]);
    assert.deepEqual(await after('nothing'), []);
    await after(' ');
    assert.ok((await evaluate(contents)).shown.every((name) => name.length <= 96));
  });
});

test('a cell sorts by the number that it shows', () => {
  const random = seededRandom(3);
  for (let i = 0; i < 2000; i++) {
    const value = Math.round(2 ** (45 * random()));
    assert.equal(quantityOf(integer(value)), value);
    near(quantityOf(bytes(value)) / value, 1, 0.006);
    near((1e9 * quantityOf(duration(value))) / value, 1, 0.006);
  }
});

test('problems come first, and names stay text', { skip }, async () => {
  const report = reportOf(hostileCapture().write(), '--full-names');
  await withPage(browser, report, PHONE, async ({ evaluate }) => {
    const page = await evaluate(contents);
    assert.match(page.verdict, /^Incomplete: 2 problems\n+<img src=x/);
    assert.equal(page.headings[0], 'Unfinished');
    assert.deepEqual(page.shown.slice(0, 3), HOSTILE_NAMES.slice(0, 3));
    assert.deepEqual([page.injected, page.overflows], [0, false]);
    assert.match(page.title, /^halprof: /);
  });
});

test('the page stays under 5 MB when every section is full', () => {
  const random = seededRandom(9);
  const gpu = gpuSession({ devices: Array(40).fill({}) });
  const nameOf = (i) => `k${i}<${'&"'.repeat(100)}>`;
  let ns = 1000;
  for (let step = 0; step < 16; step++) {
    const range = { rangeId: BigInt(step + 1), threadId: 1 };
    const begin = { type: 'begin', name: 'step', role: 'step', hostTimeNs: gpu.host(ns), ...range };
    const kernels = Array.from({ length: 3000 }, (_, i) => {
      const place = {
        device: i % 40 < 32 ? i % 8 : i % 40,
        workgroupCount: [1 + (step % 3), 1, 1],
      };
      const times = [(ns += 5), (ns += 1 + Math.round(100 * random()))];
      return [nameOf(i % 1500), ...times, { ...range, ...place }];
    });
    if (step % 4 === 3) kernels.push([`slow${step}`, ns, (ns += 200_000), range]);
    gpu.session.add('range-events', [begin, { type: 'end', hostTimeNs: gpu.host(ns), ...range }]);
    gpu.dispatch(kernels);
  }
  const page = fs.readFileSync(reportOf(gpu.end().write()));
  assert.equal(String(page).match(/class="panel"/g).length, 4);
  assert.ok(page.length < 5e6, `${page.length} bytes`);
});
