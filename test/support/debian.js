// Unpacks Debian packages into `.tools/`, without root and without touching the system's apt state.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { cached, run, ToolUnavailable } from '../../scripts/tools.js';

/** Runs apt-get with the system's sources, and with package lists and downloads kept in `state`. */
function aptGet(state, ...args) {
  const options = [
    `Dir::State::Lists=${state}/lists`,
    `Dir::Cache=${state}`,
    'Debug::NoLocking=true',
    'Acquire::Languages=none',
    'Acquire::Retries=3',
  ];
  return run('apt-get', ['-q', '-y', ...options.flatMap((o) => ['-o', o]), ...args], {
    cwd: path.join(state, 'archives'),
  });
}

function download(state, packages) {
  for (const folder of ['lists', 'archives']) {
    fs.mkdirSync(path.join(state, folder, 'partial'), { recursive: true });
  }
  // One unreachable source fails the update. That matters only if the download fails too.
  let updateFailure = '';
  try {
    aptGet(state, 'update');
  } catch (cause) {
    updateFailure = `\n${cause.message}`;
  }
  try {
    aptGet(state, 'install', '--download-only', '--no-install-recommends', ...packages);
    aptGet(state, 'download', ...packages); // Those that the system already has.
  } catch (cause) {
    throw new ToolUnavailable(`Debian's packages could not be had: ${cause}${updateFailure}`);
  }
  const archives = path.join(state, 'archives');
  const files = fs.readdirSync(archives).filter((file) => file.endsWith('.deb'));
  return files.map((file) => path.join(archives, file));
}

/**
 * Returns a folder that holds the files of `packages`, and of those of their dependencies that the
 * system lacks, laid out as under `/`.
 * @param {string} name
 * @param {string[]} packages As apt-get takes them, such as `libhsa-runtime64-1=5.2.3*`.
 */
export function debianRoot(name, packages) {
  return cached(name, packages.join(' '), (folder) => {
    if (spawnSync('apt-get', ['--version']).error) {
      throw new ToolUnavailable(`${name} comes from Debian, and this system has no apt-get`);
    }
    console.error(`Unpacking ${packages.join(' ')} into .tools/${name}`);
    const state = path.join(folder, 'apt');
    for (const file of download(state, packages)) run('dpkg', ['-x', file, folder]);
    fs.rmSync(state, { recursive: true });
  });
}
