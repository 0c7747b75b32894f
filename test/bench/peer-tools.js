// The other profilers that test/bench/record.js compares with, where they are on PATH.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { summaryOf } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';
import { wholeRun } from './whole-run.js';

/** When a flood fills an intercept queue, ROCr can fail an assertion. */
const ATTEMPTS = 5;

function countOperations(file) {
  const database = new sqlite.Database(file);
  database.exec('PRAGMA locking_mode = EXCLUSIVE'); // For a file in WAL mode.
  const { count } = database.get('SELECT count(*) AS count FROM rocpd_op');
  database.close();
  return count;
}

/** For a new folder: the words that go before a command, the trace, and how to count its kernels. */
const TOOLS = {
  rocprofv3: (folder) => ({
    words: ['rocprofv3', '--kernel-trace', '-d', folder, '--'],
    trace: folder,
    countKernels: async (trace) => (await summaryOf(trace)).dispatches.recorded,
  }),
  // Its other modes skip some dispatches. It also writes a summary and a Perfetto trace, unasked.
  'rocm-trace-lite': (folder) => ({
    words: ['rtl', 'trace', '--mode', 'full', '-o', `${folder}/trace.db`, '--'],
    trace: `${folder}/trace.db`,
    countKernels: countOperations,
  }),
};

function bytesOf(file) {
  const status = fs.statSync(file, { throwIfNoEntry: false });
  if (!status?.isDirectory()) return status?.size ?? 0;
  return fs.readdirSync(file).reduce((sum, name) => sum + bytesOf(path.join(file, name)), 0);
}

class PeerTool {
  #folder = scratchPath('peer');
  #failedRuns = 0;
  /** Of the latest run. */
  #failure;

  constructor(name) {
    this.name = name;
    Object.assign(this, TOOLS[name](this.#folder));
  }

  /** As `wholeRun`, of the first attempt that succeeds. If none does, the figures are NaN. */
  async run(command, env) {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      fs.rmSync(this.#folder, { recursive: true, force: true });
      fs.mkdirSync(this.#folder);
      try {
        this.#failure = undefined;
        return await wholeRun([...this.words, ...command], env);
      } catch (error) {
        this.#failure = error;
        this.#failedRuns++;
      }
    }
    return { cpuSeconds: NaN, peakMiB: NaN };
  }

  /**
   * What `describe` says of the latest trace, then how many kernels that holds and how many runs have
   * failed since the last call. A tool that ROCr never loaded costs little, and this shows why.
   */
  async outcome(describe) {
    const failed = this.#failedRuns ? `, and the program failed in ${this.#failedRuns} runs` : '';
    this.#failedRuns = 0;
    if (this.#failure)
      return `${this.name} gave no result${failed}:\n${this.#failure.message.slice(-600)}`;
    const bytes = bytesOf(this.trace);
    const kernels = bytes && (await this.countKernels(this.trace));
    const kept = `kept ${kernels.toLocaleString('en')}`;
    const facts = describe ? `${describe({ bytes, kernels })} and ${kept}` : kept;
    return `${this.name} ${facts}${failed}`;
  }
}

export const peerTools = Object.keys(TOOLS)
  .map((name) => new PeerTool(name))
  .filter(({ name, words }) => {
    const installed = spawnSync(words[0], ['--help']).status === 0;
    if (!installed) console.log(`${name} is not installed, so it was not compared`);
    return installed;
  });
