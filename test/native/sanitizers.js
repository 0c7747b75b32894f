// Builds binding.gyp's targets, and the native tests, under the sanitizers.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { root, run, ToolUnavailable } from '../../scripts/tools.js';
import { nodeDir } from '../embed/programs.js';
import { built, CXX, filesIn } from '../support/rocm-build.js';

const HAL = path.join(root, 'hal');
const HEADERS = fs
  .readdirSync(HAL, { recursive: true })
  .filter((file) => /\.(h|inc)$/.test(file))
  .sort()
  .map((file) => path.join(HAL, file));

const gyp = fs.readFileSync(path.join(root, 'binding.gyp'), 'utf8').replace(/^\s*#.*/gm, '');
const { targets, target_defaults: defaults } = vm.runInNewContext(`(${gyp})`);
const SHARED = ['-shared', ...defaults.ldflags];

const sourcesOf = (name) =>
  [...targets.find((target) => target.target_name === name).sources].map((file) =>
    path.join(root, file),
  );
const isCollector = (file) => /^(collector|kfd|metrics)\//.test(path.relative(HAL, file));

class Sanitizer {
  constructor(name, checks, runtime, options) {
    Object.assign(this, { name, runtimeName: runtime, options });
    this.flags = ['-std=c++17', '-O1', '-g1', '-fPIC', '-pthread', '-fvisibility=hidden'];
    this.flags.push('-fno-exceptions', '-fno-rtti', '-fno-omit-frame-pointer');
    this.flags.push(`-fsanitize=${checks}`, '-fno-sanitize-recover=all');
    // In one unit, that attribute would inline most of the library, which takes minutes to compile.
    this.flags.push('-Dflatten=');
  }

  /** What a program that was not built with the sanitizer must preload, before all else. */
  get runtime() {
    const file = run(CXX, [`-print-file-name=${this.runtimeName}`]).trim();
    if (path.isAbsolute(file)) return file;
    throw new ToolUnavailable(`${CXX} has no ${this.runtimeName}`);
  }

  /** libhalprof.so. */
  library() {
    const script = `-Wl,--version-script=${HAL}/producer/exports.map`;
    const objects = [this.#common(), this.#object('library', sourcesOf('libhalprof'))];
    return this.#link('libhalprof.so', objects, [...SHARED, script]);
  }

  /** halprof_addon.node. */
  addon() {
    const flags = ['-O0', '-DNAPI_VERSION=8', '-isystem', `${nodeDir()}/include/node`];
    const rest = sourcesOf('halprof_addon').filter((file) => !isCollector(file));
    const objects = [this.#common(), this.#collector(), this.#object('node', rest, flags)];
    return this.#link('halprof_addon.node', objects, SHARED);
  }

  /** The program made of this folder's C++, the collector and the library. */
  tests() {
    const [sources, headers] = [/\.cc$/, /\.h$/].map((kind) => filesIn(import.meta.dirname, kind));
    const own = this.#object('tests', sources, ['-O0', `-I${HAL}/include`], headers);
    return this.#link('native_tests', [this.#common(), this.#collector(), own, this.library()], []);
  }

  #common = () => this.#object('common', sourcesOf('halprof_common'));

  #collector() {
    return this.#object('collector', sourcesOf('halprof_addon').filter(isCollector));
  }

  #object(name, sources, extraFlags = [], headers = []) {
    const flags = [...this.flags, `-I${HAL}`, ...extraFlags];
    const inputs = [...sources, ...HEADERS, ...headers];
    return built(`${this.name}-${name}.o`, inputs, [CXX, flags], (output) => {
      try {
        // As one unit they compile several times faster.
        const input = sources.map((file) => `#include "${file}"\n`).join('');
        run(CXX, [...flags, '-c', '-x', 'c++', '-', '-o', output], { input });
      } catch {
        // Two files may well have private names in common.
        run(CXX, [...flags, '-r', '-nostdlib', ...sources, '-o', output]);
      }
    });
  }

  /** The inputs' paths hold their hashes. */
  #link(name, inputs, extraFlags) {
    const args = [...this.flags, ...inputs, ...extraFlags, '-ldl'];
    return built(name, [], [CXX, args], (output) => run(CXX, [...args, '-o', output]));
  }
}

export const ADDRESS = new Sanitizer('asan', 'address,undefined', 'libasan.so', {
  ASAN_OPTIONS: 'detect_stack_use_after_return=1',
  UBSAN_OPTIONS: 'print_stacktrace=1',
});

export const THREAD = new Sanitizer('tsan', 'thread', 'libtsan.so', {
  TSAN_OPTIONS: `halt_on_error=1:die_after_fork=0:atexit_sleep_ms=0:suppressions=${import.meta.dirname}/tsan.supp`,
});
