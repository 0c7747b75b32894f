// AMD's real runtimes, programs built against them, and the virtual GPU on which they run.
// docs/virtual-gpu.md is the manual. What cannot be had here throws ToolUnavailable.
import fs from 'node:fs';
import path from 'node:path';
import { condaPrefix, root, run, ToolUnavailable } from '../../scripts/tools.js';
import { debianRoot } from './debian.js';
import { built, compileHip, CXX, CXX_FLAGS, filesIn } from './rocm-build.js';

export { virtualGpu } from './rocm-virtual-gpu.js';

export const ROCM_VERSIONS = ['6.3.3', '5.2.3'];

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

function buildProgram({ includeDir, libDir }, name, options = {}) {
  const { gfxTarget = VIRTUAL_GFX_TARGET, flags = [] } = options;
  const sources = sourcesOf(name);
  const [source] = sources;
  const usesHip = /#include [<"]hip[/_]/.test(fs.readFileSync(source, 'utf8'));
  const compile = [
    `-I${PROGRAMS}`,
    ...['-isystem', includeDir, '-DAMD_INTERNAL_BUILD'],
    ...(usesHip ? ['-D__HIP_PLATFORM_AMD__'] : []),
    // conda-forge's HIP has no headers. Debian's serve for both.
    ...(usesHip && !fs.existsSync(`${includeDir}/hip/hip_runtime_api.h`)
      ? ['-isystem', debianRocm().includeDir]
      : []),
  ];
  // An RPATH, unlike a RUNPATH, also serves the libraries' own dependencies.
  const link = [
    `-L${libDir}`,
    `-Wl,--disable-new-dtags,-rpath,${libDir},--as-needed`,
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

/**
 * Installs one of ROCM_VERSIONS. The result has:
 * - `includeDir` and `libDir`;
 * - `preload`, the libraries that Node needs in LD_PRELOAD before it can load this release;
 * - `program(name, { gfxTarget, flags })`, which builds `test/programs/<name>.cc` or `.hip`, or the
 *   source at an absolute path, and returns the executable. `flags` go to the host compiler.
 */
export function rocm(version) {
  const install = { '6.3.3': condaRocm, '5.2.3': debianRocm }[version];
  if (!install) throw new Error(`ROCm ${version} is not one of ${ROCM_VERSIONS.join(', ')}`);
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new ToolUnavailable(`ROCm ${version} is only for Linux on x86-64`);
  }
  const folders = install();
  return { version, ...folders, program: (name, options) => buildProgram(folders, name, options) };
}

/** As `rocm`, for the release that is installed under `prefix`. Undefined if there is none. */
export function installedRocm(prefix) {
  const folders = { includeDir: `${prefix}/include`, libDir: `${prefix}/lib`, preload: [] };
  if (!fs.existsSync(`${folders.includeDir}/hsa/hsa.h`)) return undefined;
  const versionFile = `${prefix}/.info/version`;
  const version = fs.existsSync(versionFile) ? fs.readFileSync(versionFile, 'utf8').trim() : prefix;
  return { version, ...folders, program: (name, options) => buildProgram(folders, name, options) };
}
