// Runs the guide's investigation, and holds each line that it shows against what halprof prints.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { root } from '../../scripts/tools.js';
import { requirement } from '../support/requirements.js';
import { rocm, virtualGpu } from '../support/rocm.js';
import { unstarvedSummary } from '../support/serve.js';
import { Project } from './manual.js';

const { value: serve, skip } = requirement(() => rocm('7.2').program('serve'));

/** Leaves out what differs from run to run: figures, their units, and so where lines break. */
const withoutFigures = (text) =>
  text
    .replace(/[-+]?\d[\d.,]*( ?([nµm]?s|[KMG]?i?B)\b|%)?/g, '#')
    .replace(/\bfaster\b/g, '')
    .replace(/\s+/g, ' ')
    .trim();

test("the guide's commands print what it shows", { skip }, async (t) => {
  const env = { ...virtualGpu({ gpus: 3, log: false }).env, COLUMNS: '120' };
  const project = new Project(t, env).link('serve', serve);
  const guide = fs.readFileSync(`${root}/docs/guide.md`, 'utf8');
  let [printed, checked] = ['', 0];
  for (const [, language, block] of guide.matchAll(/^```(\w+)\n(.*?)^```$/gms)) {
    const run = async () => (printed = await project.shell(block));
    if (block.includes('-o fixed.halprof'))
      await unstarvedSummary(() => run().then(() => project.path('fixed.halprof')));
    else if (language === 'sh') await run();
    for (const line of language === 'text' ? block.split('\n') : []) {
      assert.ok(withoutFigures(printed).includes(withoutFigures(line)), `${line}\n\n${printed}`);
      checked++;
    }
  }
  assert.ok(checked > 40);
  await assert.rejects(
    project.shell('halprof diff fixed.halprof slow.halprof --fail-above 5'),
    /timed_matmul/,
  );
});
