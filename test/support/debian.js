// Unpacks Debian packages into `.tools/`, without root and without touching the system's apt state.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { cached, run, ToolUnavailable } from '../../scripts/tools.js';

const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';

/** An apt-get that keeps its package lists and downloads in the folder `state`. */
class PrivateApt {
  #archives;
  #options;
  #updateFailure = '';

  /** `settings` are more of apt's options, as `Name=value`. */
  constructor(state, settings = []) {
    for (const folder of ['lists', 'archives']) {
      fs.mkdirSync(path.join(state, folder, 'partial'), { recursive: true });
    }
    this.#archives = path.join(state, 'archives');
    this.#options = [
      `Dir::State::Lists=${state}/lists`,
      `Dir::Cache=${state}`,
      'Debug::NoLocking=true',
      'Acquire::Languages=none',
      'Acquire::Retries=3',
      ...settings,
    ].flatMap((option) => ['-o', option]);
    // One unreachable source fails the update. That matters only if a download fails too.
    try {
      this.get('update');
    } catch (error) {
      this.#updateFailure = `\n${error.message}`;
    }
  }

  get(...args) {
    try {
      return run('apt-get', ['-q', '-y', ...this.#options, ...args], { cwd: this.#archives });
    } catch (cause) {
      const reason = `${cause.message}${this.#updateFailure}`;
      throw new ToolUnavailable(`Debian's packages could not be had: ${reason}`);
    }
  }

  /** Downloads `packages` and what they depend on, unless apt takes them to be installed. */
  downloadWithDependencies(packages) {
    this.get('install', '--download-only', '--no-install-recommends', ...packages);
  }

  /** The paths of the packages downloaded so far. */
  downloaded() {
    const files = fs.readdirSync(this.#archives).filter((file) => file.endsWith('.deb'));
    return files.map((file) => path.join(this.#archives, file));
  }
}

function requireApt(name) {
  if (spawnSync('apt-get', ['--version']).error) {
    throw new ToolUnavailable(`${name} comes from Debian, and this system has no apt-get`);
  }
}

/**
 * Returns a folder that holds the files of `packages`, and of those of their dependencies that the
 * system lacks, laid out as under `/`.
 * @param {string} name
 * @param {string[]} packages As apt-get takes them, such as `libhsa-runtime64-1=5.2.3*`.
 * @param {{ dependencies?: boolean }} [options] False takes only `packages`.
 */
export function debianRoot(name, packages, { dependencies = true } = {}) {
  return cached(name, packages.join(' '), (folder) => {
    requireApt(name);
    console.error(`Unpacking ${packages.join(' ')} into .tools/${name}`);
    const state = path.join(folder, 'apt');
    const apt = new PrivateApt(state);
    if (dependencies) apt.downloadWithDependencies(packages);
    apt.get('download', ...packages); // Those that the system already has.
    for (const file of apt.downloaded()) run('dpkg', ['-x', file, folder]);
    fs.rmSync(state, { recursive: true });
  });
}

/** The mirror from which this system takes the packages of its own Debian release. */
function systemMirror() {
  const osRelease = fs.readFileSync('/etc/os-release', 'utf8');
  const codename = /^VERSION_CODENAME="?(\w+)/m.exec(osRelease)?.[1];
  const format = ['--no-release-info', '--format', '$(RELEASE) $(COMPONENT) $(REPO_URI)'];
  const source = run('apt-get', ['indextargets', ...format])
    .split('\n')
    .map((line) => line.split(' '))
    .find(([suite, part]) => [codename, 'stable'].includes(suite) && part === 'main');
  if (!/^ID="?debian"?$/m.test(osRelease) || !source) {
    throw new ToolUnavailable("this system's apt sources name no Debian mirror");
  }
  return source[2];
}

/** An apt-get that sees only `suite`, and takes nothing to be installed, not even libc. */
function aptForSuite(state, suite) {
  const mirror = systemMirror();
  // Experimental is no whole release: it depends on sid.
  const suites = suite === 'experimental' ? ['sid', suite] : [suite];
  const sources = suites.map((each) => `deb [signed-by=${KEYRING}] ${mirror} ${each} main\n`);
  fs.mkdirSync(`${state}/empty`, { recursive: true });
  fs.writeFileSync(`${state}/sources.list`, sources.join(''));
  fs.writeFileSync(`${state}/status`, '');
  return new PrivateApt(state, [
    `Dir::Etc::SourceList=${state}/sources.list`,
    `Dir::Etc::SourceParts=${state}/empty`,
    `Dir::Etc::Preferences=${state}/status`,
    `Dir::Etc::PreferencesParts=${state}/empty`,
    `Dir::State::Status=${state}/status`,
    `APT::Default-Release=${suite}`,
  ]);
}

/** Such as `7.2.4`, from a file named `libamdhip64-7_1%3a7.2.4+dfsg-1_amd64.deb`. */
function nameAndVersion(file) {
  const [name, version] = decodeURIComponent(path.basename(file)).split('_');
  return [name, version.replace(/^\d+:|[-+~].*/g, '')];
}

/**
 * Unpacks packages of a newer Debian than the system's, with all that they need, libc and its
 * loader included. Returns the `folder`, laid out as under `/`, and `versions`, the upstream version
 * of each package that arrived.
 * @param {string} name
 * @param {object} contents
 * @param {'sid' | 'experimental'} contents.suite
 * @param {string[]} contents.packages
 * @param {string[]} [contents.alone] Packages to take without their dependencies, such as headers.
 * @param {Record<string, string>} contents.expected The release, such as `6.4`, that some of the
 *   packages must be of. These suites move on, and nothing else keeps a test on its release.
 */
export function debianSuiteRoot(name, contents) {
  const { suite, packages, alone = [], expected } = contents;
  const folder = cached(name, JSON.stringify(contents), (folder) => {
    requireApt(name);
    console.error(`Unpacking ${packages.join(' ')} from Debian ${suite} into .tools/${name}`);
    const state = path.join(folder, 'apt');
    const apt = aptForSuite(state, suite);
    const moved = (what) =>
      new ToolUnavailable(`.tools/${name} needs another source: Debian ${suite} ${what}`);
    for (const [wanted, release] of Object.entries(expected)) {
      // Prints `'URI' FILE SIZE HASH`, and downloads nothing.
      let file;
      try {
        file = apt.get('download', '--print-uris', wanted).split(' ')[1];
      } catch (error) {
        throw moved(`offers no ${wanted}. ${error.message}`);
      }
      const [, version] = nameAndVersion(file);
      if (!`${version}.`.startsWith(`${release}.`)) {
        throw moved(`now has ${wanted} ${version}, and not ${release}`);
      }
    }
    apt.downloadWithDependencies(packages);
    if (alone.length) apt.get('download', ...alone);
    const files = apt.downloaded();
    for (const file of files) run('dpkg', ['-x', file, folder]);
    // LLVM's library ignores a program's RPATH, and looks for its dependencies in `$ORIGIN/../lib`.
    fs.symlinkSync('x86_64-linux-gnu', `${folder}/usr/lib/lib`);
    const versions = Object.fromEntries(files.map(nameAndVersion));
    fs.writeFileSync(`${folder}/versions.json`, JSON.stringify(versions, null, 2));
    fs.rmSync(state, { recursive: true });
  });
  return { folder, versions: JSON.parse(fs.readFileSync(`${folder}/versions.json`, 'utf8')) };
}
