// AMD's real runtimes, programs built against them, and the virtual GPU on which they run.
// docs/virtual-gpu.md is the manual. What cannot be had here throws ToolUnavailable.
import fs from 'node:fs';
import path from 'node:path';
import { condaPrefix, root, run, ToolUnavailable } from '../../scripts/tools.js';
import { debianRoot, debianSuiteRoot } from './debian.js';
import { built, compileHip, CXX, CXX_FLAGS, filesIn } from './rocm-build.js';

export { virtualGpu } from './rocm-virtual-gpu.js';

export const ROCM_VERSIONS = ['6.3.3', '5.2.3', '6.4', '7.2'];
/** The releases that any program of this system can load. The others need their own `loader`. */
export const SYSTEM_LOADER_VERSIONS = ['6.3.3', '5.2.3'];
/** The releases whose HIP times a launch from a barrier ahead of it, which gives an upper bound. */
export const BARRIER_TIMED_VERSIONS = ['5.2.3', '7.2'];

const PROGRAMS = path.join(root, 'test/programs');
const VIRTUAL_GFX_TARGET = 'gfx90a';

function debianRocm() {
  const packages = ['libhsa-runtime64-1', 'libhsa-runtime-dev', 'libamdhip64-5', 'libamdhip64-dev'];
  const usr = `${debianRoot(
    'rocm-5.2.3',
    packages.map((name) => `${name}=5.2.3*`),
  )}/usr`;
  return { includeDir: `${usr}/include`, libDir: `${usr}/lib/x86_64-linux-gnu`, preload: [] };
}

function condaRocm() {
  const packages = ['rocr-runtime=6.3.3', 'hip-runtime-amd=6.3.3', 'rocm-comgr=6.3.3'];
  const prefix = condaPrefix('rocm-6.3.3', packages);
  const libDir = `${prefix}/lib`;
  return { includeDir: `${prefix}/include`, libDir, preload: [`${libDir}/libstdc++.so.6`] };
}

/**
 * A release that only a newer Debian has. It needs that Debian's libc, so a program must start under
 * the `loader` in its folder, and the system's programs must not have `libDir` in LD_LIBRARY_PATH.
 */
function newerDebianRocm(version, suite, hip) {
  const { folder, versions } = debianSuiteRoot(`rocm-${version}`, {
    suite,
    packages: [hip, 'libroctx64-4'],
    alone: ['libhsa-runtime-dev', 'libamdhip64-dev', 'libroctx-dev'],
    expected: { 'libhsa-runtime64-1': version, [hip]: version },
  });
  const libDir = `${folder}/usr/lib/x86_64-linux-gnu`;
  return {
    exactVersion: versions['libhsa-runtime64-1'],
    includeDir: `${folder}/usr/include`,
    libDir,
    loader: `${libDir}/ld-linux-x86-64.so.2`,
    preload: [],
  };
}

const INSTALLERS = {
  '5.2.3': debianRocm,
  '6.3.3': condaRocm,
  6.4: () => newerDebianRocm('6.4', 'sid', 'libamdhip64-6'),
  7.2: () => newerDebianRocm('7.2', 'experimental', 'libamdhip64-7'),
};

/** What the host compiler needs to link a program to the libraries of a release. */
function linkFlagsOf({ libDir, loader }) {
  return [
    `-L${libDir}`,
    // An RPATH, unlike a RUNPATH, also serves the libraries' own dependencies.
    `-Wl,--disable-new-dtags,-rpath,${libDir},--as-needed`,
    // The libraries use symbols that the system's libc, which the linker sees, does not have.
    ...(loader ? [`-Wl,--dynamic-linker=${loader},--allow-shlib-undefined`] : []),
  ];
}

/** The source of `name`, and the headers that it may include. */
function sourcesOf(name) {
  const source = [name, `${name}.cc`, `${name}.hip`]
    .map((file) => path.resolve(PROGRAMS, file))
    .find((file) => fs.existsSync(file));
  if (!source) throw new Error(`There is no ${name}.cc or ${name}.hip in ${PROGRAMS}`);
  const folders = new Set([PROGRAMS, path.dirname(source)]);
  return [source, ...[...folders].flatMap((folder) => filesIn(folder, /\.h$/))];
}

/** Builds the kernels of `test/programs/<name>.hip`, and returns the code object's path. */
export function codeObject(name = 'kernels', gfxTarget = VIRTUAL_GFX_TARGET) {
  const sources = sourcesOf(name);
  const file = `${path.parse(name).name}.hsaco`;
  return built(file, sources, [gfxTarget, String(compileHip)], (output) => {
    const deviceOnly = ['--cuda-device-only', '--no-gpu-bundle-output'];
    compileHip(gfxTarget, [...deviceOnly, `-I${PROGRAMS}`, sources[0], '-o', output]);
  });
}

function buildProgram({ includeDir, linkFlags }, name, options = {}) {
  const { gfxTarget = VIRTUAL_GFX_TARGET, flags = [] } = options;
  const sources = sourcesOf(name);
  const [source] = sources;
  const text = fs.readFileSync(source, 'utf8');
  const usesHip = /#include [<"]hip[/_]/.test(text);
  const compile = [
    `-I${PROGRAMS}`,
    ...['-isystem', includeDir, '-DAMD_INTERNAL_BUILD'],
    ...(usesHip ? ['-D__HIP_PLATFORM_AMD__'] : []),
    // conda-forge's HIP has no headers. Debian's serve for both.
    ...(usesHip && !fs.existsSync(`${includeDir}/hip/hip_runtime_api.h`)
      ? ['-isystem', debianRocm().includeDir]
      : []),
  ];
  const link = [
    ...linkFlags,
    ...(text.includes('#include <roctracer/roctx.h>') ? ['-lroctx64'] : []),
    ...(usesHip ? ['-lamdhip64'] : []),
    '-lhsa-runtime64',
    '-ldl',
    ...flags,
  ];
  const settings = [gfxTarget, link, CXX, CXX_FLAGS, String(compileHip)];
  return built(path.parse(name).name, sources, settings, (output) => {
    const input = source.endsWith('.hip') ? `${output}.o` : source;
    if (input !== source) compileHip(gfxTarget, [...compile, '-c', source, '-o', input]);
    run(CXX, [...CXX_FLAGS, ...compile, input, '-o', output, ...link]);
  });
}

function release(version, folders) {
  const described = { version, exactVersion: version, ...folders, linkFlags: linkFlagsOf(folders) };
  const { loader, libDir } = folders;
  return {
    ...described,
    program: (name, options) => buildProgram(described, name, options),
    command: (...words) => (loader ? [loader, '--library-path', libDir, ...words] : words),
  };
}

/**
 * Installs one of ROCM_VERSIONS. '6.4' and '7.2' have AMD's ROCTx. The result has:
 * - `exactVersion`, such as '7.2.4';
 * - `includeDir`, `libDir` and `linkFlags`, to which a `-l` for each library is to be added;
 * - `loader`, where programs need another than the system's. `linkFlags` name it;
 * - `preload`, the libraries that Node needs in LD_PRELOAD before it can load this release;
 * - `command(executable, ...args)`, the words that start a program of the system's, such as Node,
 *   so that it can load this release;
 * - `program(name, { gfxTarget, flags })`, which builds `test/programs/<name>.cc` or `.hip`, or the
 *   source at an absolute path, and returns the executable. `flags` go to the host compiler. A
 *   source that includes HIP's header or <roctracer/roctx.h> is linked to that library.
 */
export function rocm(version) {
  const install = INSTALLERS[version];
  if (!install) throw new Error(`ROCm ${version} is not one of ${ROCM_VERSIONS.join(', ')}`);
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new ToolUnavailable(`ROCm ${version} is only for Linux on x86-64`);
  }
  return release(version, install());
}

/**
 * The folder that holds ROCm 7.2's aqlprofile and nothing else, so any program may have it in
 * LD_LIBRARY_PATH. Only programs of `rocm('7.2')` can load it.
 */
export function aqlprofileDir() {
  const name = 'libhsa-amd-aqlprofile64-1';
  const { folder } = debianSuiteRoot('aqlprofile-7.2', {
    suite: 'experimental',
    packages: [],
    alone: [name],
    expected: { [name]: '7.2' },
  });
  return `${folder}/usr/lib/x86_64-linux-gnu`;
}

/** As `rocm`, for the release that is installed under `prefix`. Undefined if there is none. */
export function installedRocm(prefix) {
  const folders = { includeDir: `${prefix}/include`, libDir: `${prefix}/lib`, preload: [] };
  if (!fs.existsSync(`${folders.includeDir}/hsa/hsa.h`)) return undefined;
  const versionFile = `${prefix}/.info/version`;
  const version = fs.existsSync(versionFile) ? fs.readFileSync(versionFile, 'utf8').trim() : prefix;
  return release(version, folders);
}

/**
 * On a busy host, HIP 5.2 gives about one event in 5,000 the host's time in place of the device's. On
 * the virtual GPU those lie over an hour apart. With that release alone, a `run` that `isSpoilt` so is
 * made again, at most three times.
 */
export async function pastEventRace(version, run, isSpoilt) {
  for (let retries = version === '5.2.3' ? 3 : 0; ; retries--) {
    const result = await run();
    if (retries === 0 || !isSpoilt(result)) return result;
  }
}
