/* global document */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { chromium, withPage } from '../support/browser.js';
import { HOSTILE_NAMES, hostileCapture } from '../support/hostile-names.js';
import { writeLargeCapture } from '../support/large-capture.js';
import { halprof, summaryOf } from '../support/reading.js';
import { requirement } from '../support/requirements.js';
import { scratchPath } from '../support/scratch.js';
import { trainingCapture } from '../support/training-capture.js';

const { value: browser, skip } = requirement(chromium);
const WINDOW = { width: 1200, height: 765 };

function reportOf(capture) {
  const page = scratchPath('report.html');
  const { status, stderr } = halprof(['report', capture, '-o', page]);
  assert.equal(status, 0, stderr);
  return page;
}

/** Runs in the page. */
function contents() {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const drawn = (line) => {
    const [shape, box] = [line, line.ownerSVGElement].map((node) => node.getBoundingClientRect());
    return shape.width > box.width / 2 && shape.height > 2 && shape.right <= box.right + 2;
  };
  return {
    title: document.title,
    verdict: document.querySelector('.verdict').innerText,
    headings: all('h2').map((heading) => heading.innerText),
    kernels: all('.wide td.name').map((cell) => cell.textContent.trim()),
    histograms: all('.histogram path').map(drawn),
    plots: all('figure').map((f) => [f.querySelector('span').innerText, drawn(all('path', f)[0])]),
    overflowing: all('html, .scroll').filter((box) => box.scrollWidth > box.clientWidth).length,
    injected: all('script, img, [onload], [onerror]').length,
  };
}

test(
  'the report draws the ranked table, histograms and plots, and loads nothing',
  { skip },
  async () => {
    const capture = trainingCapture().write(
      path.join(path.dirname(scratchPath()), 'synthetic.halprof'),
    );
    const { kernels } = await summaryOf(capture);
    await withPage(browser, reportOf(capture), WINDOW, async ({ evaluate, screenshot, events }) => {
      const page = await evaluate(contents);
      assert.match(page.verdict, /^Complete/);
      assert.deepEqual(
        page.kernels,
        kernels.map(({ name }) => name),
      );
      assert.deepEqual(
        page.histograms,
        kernels.map(() => true),
      );
      const plots = ['dispatch timing', 'buffer', 'power.socket'];
      assert.deepEqual(
        page.plots,
        plots.flatMap((plot) => [0, 1].map((n) => [`Device ${n}, ${plot}`, true])),
      );
      assert.equal(page.overflowing, 0);
      const count = (method) => events.filter((event) => event.method === method).length;
      assert.deepEqual([count('Network.requestWillBeSent'), count('Log.entryAdded')], [1, 0]);
      // REPORT_PICTURE=docs/report.png renews the manual's picture.
      if (process.env.REPORT_PICTURE)
        fs.writeFileSync(process.env.REPORT_PICTURE, await screenshot());
    });
  },
);

test('problems come first, and names stay text', { skip }, async () => {
  await withPage(browser, reportOf(hostileCapture().write()), WINDOW, async ({ evaluate }) => {
    const page = await evaluate(contents);
    assert.match(page.verdict, /^Incomplete: 2 problems\n+<img src=x/);
    assert.equal(page.headings[0], 'Unfinished dispatches');
    assert.deepEqual(page.kernels.slice(0, 3), HOSTILE_NAMES.slice(0, 3));
    assert.deepEqual([page.injected, page.overflowing], [0, 0]);
    assert.match(page.title, /^halprof: /);
  });
});

test('the page stays small for a large capture', () => {
  const capture = scratchPath();
  writeLargeCapture(capture, 200_000);
  assert.ok(fs.statSync(reportOf(capture)).size < 250_000);
});
