import { root } from '../../scripts/tools.js';
import { rocm, virtualGpu } from './rocm.js';

/** A virtual GPU on which Node finds one release of HIP through LD_LIBRARY_PATH. */
export function hipMachine(version, options = {}) {
  const { libDir, preload } = rocm(version);
  const gpu = virtualGpu({ preload, ...options });
  return { ...gpu, cwd: root, env: { ...gpu.env, LD_LIBRARY_PATH: libDir } };
}
