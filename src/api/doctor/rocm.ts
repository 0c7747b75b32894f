import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { launcherPath } from '../../record/native/addon.js';
import { ok, problem, warning, type Diagnosis } from './diagnosis.js';

const ROCR = 'libhsa-runtime64.so.1';
const PROBE_TIMEOUT_MS = 30_000;

/** What the probe learnt of one ROCr. It has a `path` if the library loaded. */
interface Probe {
  path?: string;
  error?: string;
}

/**
 * The ROCr libraries to try: the one that the dynamic loader finds, then those in the usual places.
 */
function candidates(): string[] {
  const { ROCM_PATH, CONDA_PREFIX } = process.env;
  const files = [ROCM_PATH, CONDA_PREFIX, '/opt/rocm'].flatMap((prefix) =>
    prefix ? [path.join(prefix, 'lib', ROCR)] : [],
  );
  return [ROCR, ...files.filter((file) => fs.existsSync(file))];
}

function probe(library: string, variables: Record<string, string>): Promise<Probe> {
  const env = { ...process.env, ...variables };
  const options = { env, timeout: PROBE_TIMEOUT_MS, killSignal: 'SIGKILL' as const };
  return new Promise((resolve) => {
    execFile(launcherPath(), ['probe', library], options, (failure, output) => {
      const field = (name: string): string | undefined =>
        new RegExp(`^${name}=(.*)$`, 'm').exec(output)?.[1];
      const death = failure?.killed
        ? 'it hung'
        : `it ended with ${failure?.signal ?? failure?.code}`;
      resolve({ path: field('path'), error: failure ? (field('error') ?? death) : undefined });
    });
  });
}

/** Starts the first ROCr that loads, in a process of its own with these variables added. */
export async function probeRocm(variables: Record<string, string>): Promise<Probe> {
  let result: Probe = {};
  for (const library of candidates()) {
    result = await probe(library, variables);
    if (result.path) break;
  }
  return result;
}

/** Names the ROCm release, from the version file of AMD's packages, or else from HIP's file name. */
function describe(library: string): string {
  const file = fs.realpathSync(library);
  const stamp = path.resolve(file, '../../.info/version');
  const release = fs.existsSync(stamp)
    ? /^[\d.]+/.exec(fs.readFileSync(stamp, 'utf8'))?.[0]
    : /^libamdhip64\.so\.(\d+\.\d+)/m.exec(fs.readdirSync(path.dirname(file)).join('\n'))?.[1];
  return `ROCm ${release ?? 'of an unknown release'} (${file})`;
}

/** `seen` is what a session saw of the probe's process. Without a GPU there was no session. */
export function examineRocm(
  { path: library, error }: Probe,
  seen?: { loaded: boolean; refusal?: string },
): Diagnosis {
  if (!library) {
    const remedy =
      'install ROCm, or set ROCM_PATH or LD_LIBRARY_PATH; a program that carries its own ROCm, ' +
      'as PyTorch does, needs neither';
    return warning('rocm', `no ROCm runtime loads: ${error}`, remedy);
  }
  const name = describe(library);
  if (error) {
    const remedy = seen
      ? 'run rocminfo, which should fail too; check access to /dev/dri/renderD*, and that this ' +
        'release supports the GPU'
      : 'mend the problem above first';
    return problem('rocm', `${name} does not start: ${error}`, remedy);
  }
  if (!seen) return ok('rocm', `${name} starts`);
  if (seen.refusal) return problem('rocm', seen.refusal, 'use a release that halprof supports');
  if (seen.loaded) return ok('rocm', `${name} starts, and loads halprof`);
  const remedy = 'set HSA_TOOLS_REPORT_LOAD_FAILURE=1 to see why, or HSA_TOOLS_DISABLE_REGISTER=1';
  return problem('rocm', `${name} starts without loading halprof`, remedy);
}
