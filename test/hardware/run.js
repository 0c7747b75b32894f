// npm run test:hardware: runs checks.js on this machine's first AMD GPU, and prints a result to send us.
// With arguments, it runs only the checks whose names contain one of them.
import os from 'node:os';
import { openDevice } from 'halprof';
import { halprof } from '../support/reading.js';
import { codeObject, installedRocm, rocm } from '../support/rocm.js';
import { CHECKS } from './checks.js';

const device = await openDevice({ driver: 'amdgpu' }).catch(({ message }) => {
  console.error(message);
  process.exit(2);
});
const [{ gfxTarget }, ...others] = device.physicalDevices;
await device.close();
const runtime = installedRocm(process.env.ROCM_PATH ?? '/opt/rocm') ?? rocm('6.3.3');
const command = (name, ...args) => [
  runtime.program(name, { gfxTarget }),
  codeObject('kernels', gfxTarget),
  ...args,
];

console.log(
  `halprof ${halprof(['--version']).stdout.trim()}, Node ${process.version}, Linux ${os.release()}`,
);
console.log(
  `${process.env.VGPU_ROOT ? 'VIRTUAL ' : ''}${gfxTarget}, one of ${others.length + 1}; ROCm ${runtime.version}\n`,
);
const words = process.argv.slice(2);
const chosen = Object.entries(CHECKS).filter(
  ([name]) => words.length === 0 || words.some((word) => name.includes(word)),
);
if (chosen.length === 0) {
  console.error(`No check's name contains ${words.join(' or ')}`);
  process.exit(2);
}
let failed = 0;
for (const [name, check] of chosen) {
  try {
    const result = await check(command);
    console.log(result.skipped ? `skip  ${name}: ${result.skipped}` : `ok    ${name}: ${result}`);
  } catch (error) {
    failed++;
    console.log(`FAIL  ${name}: ${error.message.slice(0, 2000)}`);
  }
}
console.log(
  `\n${failed} of ${chosen.length} checks failed. Please send us all of the above, whatever it says.`,
);
process.exitCode = Number(failed > 0);
