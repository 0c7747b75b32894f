// HIP inside Node, on the virtual GPU.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { deserialize } from 'node:v8';
import { root } from '../../scripts/tools.js';
import { startScript } from './recording.js';
import { codeObject, rocm, virtualGpu } from './rocm.js';
import { scratchPath } from './scratch.js';

function faultyCopy(release) {
  const source = path.join(root, 'test/hip/faulty_events.cc');
  const file = path.join(scratchPath('lib'), 'libamdhip64-faulty.so');
  fs.mkdirSync(path.dirname(file));
  fs.copyFileSync(release.program(source, { flags: ['-shared', '-fPIC'] }), file);
  return file;
}

/**
 * A virtual GPU on which a process finds one release of HIP, and `node`, the words that start Node
 * there. With `faultyEvents`, a process starts with test/hip/faulty_events.cc as its HIP.
 */
export function hipMachine(version, { faultyEvents = false, ...options } = {}) {
  const release = rocm(version);
  const preload = [...release.preload, ...(faultyEvents ? [faultyCopy(release)] : [])];
  const gpu = virtualGpu({ preload, ...options });
  const env = release.loader ? gpu.env : { ...gpu.env, LD_LIBRARY_PATH: release.libDir };
  return { ...gpu, env, node: release.command(process.execPath) };
}

/**
 * Runs `body(context)` in a Node process on `machine`, so it can use nothing around it. `context`
 * has `assert`, the exports of 'halprof' and 'halprof/hip', `values`, the test kernels' `module`
 * path, and `waiting(gpu, ns)`, which prepares a launch that lasts so long. Resolves with its result.
 */
export async function onGpu(machine, body, values = {}) {
  const source = `
    import assert from 'node:assert/strict';
    import { serialize } from 'node:v8';
    import * as sdk from 'halprof';
    import * as hip from 'halprof/hip';
    const module = ${JSON.stringify(codeObject())};
    const waiting = (gpu, ns) => gpu.prepareLaunch({
      kernel: gpu.loadModule(module).kernel('timed_wait'),
      grid: [1, 1, 1], block: [64, 1, 1], args: BigUint64Array.of(BigInt(ns)),
    });
    const context = { assert, ...sdk, ...hip, module, waiting, ...${JSON.stringify(values)} };
    console.log(serialize(await (${body})(context)).toString('base64'));`;
  const { status, signal, stdout, stderr } = await startScript(source, {
    node: machine.node,
    env: machine.env,
    timeout: 120_000,
  }).ended;
  // A body that leaves a kernel running for ever ends its own process, once it has returned.
  assert.ok(stdout && (status === 0 || signal === 'SIGKILL'), `${status ?? signal}: ${stderr}`);
  return deserialize(Buffer.from(stdout, 'base64'));
}
