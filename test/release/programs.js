// Builds and runs the programs that were written against the release, with any build of halprof.
import fs from 'node:fs';
import path from 'node:path';
import { root, run } from '../../scripts/tools.js';
import { chainModel } from '../onnxruntime/models.js';
import { hipMachine } from '../support/hip.js';
import { CXX } from '../support/rocm-build.js';
import { codeObject } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';

const SOURCES = path.join(import.meta.dirname, 'programs');
const TYPESCRIPT = ['sdk.mts', 'hip.mts', 'onnxruntime.mts'];

/** A user's project, in which `halprof` is the checkout at `checkout`. Captures go to `cwd`. */
export function projectUsing(checkout) {
  const cwd = scratchPath('project');
  fs.cpSync(SOURCES, cwd, { recursive: true });
  fs.mkdirSync(`${cwd}/node_modules`);
  fs.symlinkSync(checkout, `${cwd}/node_modules/halprof`);
  for (const name of ['@types', 'onnxruntime-node'])
    fs.symlinkSync(`${root}/node_modules/${name}`, `${cwd}/node_modules/${name}`);
  const node = (args, env) => run(process.execPath, args, { cwd, env });
  const halprof = (args, env) => node([`${checkout}/bin/halprof.js`, ...args], env);

  return {
    cwd,
    node,
    halprof,
    /** It must come before the three programs that follow. */
    compileTypeScript() {
      const options =
        '--strict --skipLibCheck --module nodenext --target es2022 --lib es2023,esnext.disposable --types node';
      node([`${root}/node_modules/typescript/bin/tsc`, ...options.split(' '), ...TYPESCRIPT]);
    },
    runSdk: () => node(['sdk.mjs']),
    runHip(adjustEnv = (env) => env) {
      fs.copyFileSync(codeObject(), `${cwd}/kernels.hsaco`);
      node(['hip.mjs', 'kernels.hsaco'], adjustEnv(hipMachine('6.3.3').env));
    },
    runOnnxRuntime() {
      fs.writeFileSync(`${cwd}/chain.onnx`, chainModel());
      node(['onnxruntime.mjs', 'chain.onnx'], { ...process.env, ORT_DISABLE_TELEMETRY: '1' });
    },
    /** With the `halprof.h` in `includeDir`, and the checkout's library and recorder. */
    runC(includeDir, output) {
      const library = `${checkout}/build/Release`;
      const flags = '-x c -std=c99 -pedantic -Wall -Wextra -Werror runtime.c -o runtime -lhalprof';
      const paths = [`-I${includeDir}`, `-L${library}`, `-Wl,-rpath,${library}`];
      run(CXX, [...flags.split(' '), ...paths], { cwd });
      halprof(['record', '--strict', '-o', output, '--', './runtime']);
    },
  };
}
