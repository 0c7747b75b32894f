// What the GPU demos share.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import readline from 'node:readline';
import { openDevice } from 'halprof';
import { virtualGpu } from '../test/support/rocm.js';
import { root } from './tools.js';

/**
 * Chooses this machine's AMD GPU, or else the virtual one, and says which. Returns the `env` in
 * which a program runs there, and a real GPU's `gfxTarget`.
 * @param {string} rocmVersion
 * @returns {Promise<{ env: NodeJS.ProcessEnv, gfxTarget?: string }>}
 */
export async function chooseGpu(rocmVersion) {
  const device = await openDevice();
  const gpu = device.driver === 'amdgpu' ? device.physicalDevices[0] : undefined;
  await device.close();
  if (gpu) {
    console.log(`Running on this machine's AMD GPU, a ${gpu.gfxTarget}, with ROCm ${rocmVersion}.`);
    return { env: process.env, gfxTarget: gpu.gfxTarget };
  }
  console.log(`This machine has no AMD GPU, so AMD's ROCm ${rocmVersion} runs on the virtual GPU.`);
  console.log(
    'The runtime and its dispatches are real. No kernel executes, and the times are modelled.',
  );
  return { env: virtualGpu({ log: false }).env };
}

/**
 * Shows a halprof command and runs it. If it fails, so does this process.
 * @param {string[]} args
 * @param {object} [options]
 * @param {NodeJS.ProcessEnv} [options.env]
 * @param {RegExp} [options.hide] The lines of standard error to leave out.
 */
export async function halprof(args, { env, hide } = {}) {
  console.log(`\n$ halprof ${args.join(' ')}`);
  const command = [path.join(root, 'bin/halprof.js'), ...args];
  const child = spawn(process.execPath, command, { stdio: ['inherit', 'inherit', 'pipe'], env });
  readline.createInterface(child.stderr).on('line', (line) => {
    if (!hide?.test(line)) console.error(line);
  });
  const [status] = await once(child, 'close');
  if (status !== 0) process.exit(status ?? 1);
}
