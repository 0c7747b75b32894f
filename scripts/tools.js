// Installs the programs that development and tests need into `.tools/`, without root.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '..');
const tools = path.join(root, '.tools');

/** A tool cannot be had on this machine. Tests skip on this, and fail under `CI=true`. */
export class ToolUnavailable extends Error {}

/**
 * Runs a program to its end and throws, with its output, if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {string} Its standard output.
 */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { maxBuffer: 1 << 28, ...options, encoding: 'utf8' });
  if (result.status === 0) return result.stdout;
  const cause = result.error?.message ?? `${result.stdout ?? ''}${result.stderr ?? ''}`;
  throw new Error(`${program} ${args.join(' ')} failed: ${cause}`.trim());
}

/** @param {string} lock */
function holderIsAlive(lock) {
  try {
    return process.kill(Number(fs.readlinkSync(lock)), 0);
  } catch {
    return false;
  }
}

/**
 * Runs `work` while no other process holds `lock`. Test files run in parallel and share tools.
 * @param {string} lock
 * @param {() => void} work
 */
function exclusively(lock, work) {
  for (;;) {
    try {
      fs.symlinkSync(String(process.pid), lock);
      break;
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') throw error;
      if (holderIsAlive(lock)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
      else fs.rmSync(lock, { force: true });
    }
  }
  try {
    work();
  } finally {
    fs.rmSync(lock, { force: true });
  }
}

/**
 * Returns `.tools/<name>`, which `make` fills on first use and again whenever `recipe` changes.
 * @param {string} name
 * @param {string} recipe Everything that the contents depend on.
 * @param {(folder: string) => void} make Must create the folder.
 */
export function cached(name, recipe, make) {
  fs.mkdirSync(tools, { recursive: true });
  const folder = path.join(fs.realpathSync(tools), name);
  const stamp = `${folder}.recipe`;
  const current = () => fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === recipe;
  if (current()) return folder;
  exclusively(`${folder}.lock`, () => {
    if (current()) return;
    fs.rmSync(stamp, { force: true });
    fs.rmSync(folder, { recursive: true, force: true });
    make(folder);
    fs.writeFileSync(stamp, recipe);
  });
  return folder;
}

/**
 * Returns the prefix of a conda-forge environment that holds `packages`.
 * @param {string} name
 * @param {string[]} packages Package specifications, and any further flags for `create`.
 */
export function condaPrefix(name, packages) {
  return cached(name, packages.join(' '), (prefix) => {
    const client = ['micromamba', 'mamba', 'conda'].find((c) => !spawnSync(c, ['--version']).error);
    if (!client) throw new ToolUnavailable(`${name} comes from conda-forge: install micromamba`);
    console.error(`Installing ${packages.join(' ')} into .tools/${name}`);
    const channel = ['--override-channels', '-c', 'conda-forge'];
    try {
      run(client, ['create', '-y', '-q', '-p', prefix, ...channel, ...packages]);
    } catch (cause) {
      throw new ToolUnavailable(`${name} could not be installed: ${cause}`);
    }
  });
}

/** When a file last changed, or 0 if there is none. @param {string} file Absolute, or from `root`. */
export const modified = (file) =>
  fs.statSync(path.resolve(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** The FlatBuffers compiler and C++ headers, at the version of the npm runtime. */
export const flatbuffersPrefix = () => condaPrefix('flatbuffers', ['flatbuffers=25.9.23']);

/** Python with its headers, pip, wheel, ruff and mypy. Modules are compiled only as they are used. */
export const pythonPrefix = () =>
  condaPrefix('python', ['python=3.12', 'pip', 'wheel', 'ruff=0.16', 'mypy=1.20', '--no-pyc']);
