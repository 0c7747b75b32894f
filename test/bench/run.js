// Runs every benchmark, or those named: npm run bench -- events-js hsa
// Each measures halprof beside its floor and its peer, interleaved in one run, and prints ratios.
import { spawnSync } from 'node:child_process';
import os from 'node:os';

const ALL = [
  'events-js',
  'events-c',
  'python',
  'hsa',
  'hip',
  'counters',
  'record',
  'drain',
  'summary',
  'import',
  'export',
  'size',
  'soak',
  'start-up',
];
const names = process.argv.length > 2 ? process.argv.slice(2) : ALL;
const unknown = names.filter((name) => !ALL.includes(name));
if (unknown.length > 0) throw new Error(`There is no ${unknown}: choose from ${ALL.join(', ')}`);

const [cpu, load] = [os.cpus(), os.loadavg()[0].toFixed(1)];
console.log(`${cpu.length} × ${cpu[0].model}, Node ${process.version}, load ${load}`);
for (const name of names) {
  console.log(`\n== ${name}`);
  const { status } = spawnSync(process.execPath, [`${import.meta.dirname}/${name}.js`], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
