// The fenced examples of the README and docs/, and a folder in which to run one as it stands.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../../scripts/tools.js';
import { startGroup } from '../record/programs.js';
import { HALPROF } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

const pages = fs.readdirSync(`${root}/docs`).filter((name) => name.endsWith('.md'));

/** Every fence that names a language, by keys such as `recording.md sh 2`. */
export const EXAMPLES = new Map();
for (const page of ['../README.md', ...pages]) {
  const text = fs.readFileSync(path.join(root, 'docs', page), 'utf8');
  const counts = {};
  for (const [, language, code] of text.matchAll(/^```(\w+)\n(.*?)^```$/gms)) {
    counts[language] = (counts[language] ?? 0) + 1;
    EXAMPLES.set(`${path.basename(page)} ${language} ${counts[language]}`, code);
  }
}

/** A user's folder, with halprof installed and `bin/` first on the PATH. */
export class Project {
  folder = scratchPath('project');

  constructor(t, env = process.env) {
    this.t = t;
    this.env = { ...env, PATH: `${this.path('bin')}:${env.PATH}` };
    this.link('node_modules/halprof', root).link('bin/halprof', HALPROF);
  }

  path(name) {
    return path.join(this.folder, name);
  }

  #place(name) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    return this.path(name);
  }

  link(name, target) {
    fs.symlinkSync(target, this.#place(name));
    return this;
  }

  write(name, contents) {
    fs.writeFileSync(this.#place(name), contents, { mode: 0o755 });
    return this;
  }

  /** Resolves with the standard output of a command, which must succeed. */
  async run(...command) {
    const options = { cwd: this.folder, env: this.env };
    const { status, stdout, stderr } = await startGroup(this.t, command, options).ended;
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  }

  shell(script) {
    return this.run('bash', '-e', '-o', 'pipefail', '-c', script);
  }

  node(source, name = 'example.mjs') {
    return this.write(name, source).run(process.execPath, name);
  }
}
