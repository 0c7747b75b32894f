// Records an unmodified HIP program and summarises it, on an AMD GPU or else on the virtual one.
import path from 'node:path';
import { rocm } from '../test/support/rocm.js';
import { chooseGpu, halprof } from './demo.js';

const [file = 'demo.halprof'] = process.argv.slice(2);

const { env, gfxTarget } = await chooseGpu('6.3.3');
const program = rocm('6.3.3').program('demo', { gfxTarget });
await halprof(['record', '-o', file, '--', path.relative('.', program)], { env });
await halprof(['summary', file]);
