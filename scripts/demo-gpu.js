// Records an unmodified HIP program and summarises it, on an AMD GPU or else on the virtual one.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { openDevice } from 'halprof';
import { rocm, virtualGpu } from '../test/support/rocm.js';
import { root } from './tools.js';

const [file = 'demo.halprof'] = process.argv.slice(2);

/** @type {(args: string[], env: NodeJS.ProcessEnv) => void} */
function halprof(args, env) {
  console.log(`\n$ halprof ${args.join(' ')}`);
  const command = [path.join(root, 'bin/halprof.js'), ...args];
  const { status } = spawnSync(process.execPath, command, { stdio: 'inherit', env });
  if (status !== 0) process.exit(status ?? 1);
}

const device = await openDevice();
const gpu = device.driver === 'amdgpu' ? device.physicalDevices[0] : undefined;
await device.close();

console.log(
  gpu
    ? `Running on this machine's AMD GPU, a ${gpu.gfxTarget}, with ROCm 6.3.3.`
    : "This machine has no AMD GPU, so AMD's ROCm 6.3.3 runs on the virtual GPU.\n" +
        'The runtime and its dispatches are real. No kernel executes, and the times are modelled.',
);
const program = rocm('6.3.3').program('demo', { gfxTarget: gpu?.gfxTarget });
const env = gpu ? process.env : virtualGpu({ log: false }).env;
halprof(['record', '-o', file, '--', path.relative('.', program)], env);
halprof(['summary', file], process.env);
