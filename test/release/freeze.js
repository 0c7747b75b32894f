// Wrote captures/ and outputs/, given a built checkout of the release. They are never written again:
// a later release gets folders of its own. A capture stores its host's name and the paths of ROCm's
// libraries, so this makes up both, in namespaces of its own:
//   unshare --map-root-user --uts --mount node test/release/freeze.js CHECKOUT
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { run } from '../../scripts/tools.js';
import { rocm, virtualGpu } from '../support/rocm.js';
import { CAPTURES, COMMANDS, outputOf, OUTPUTS, recordsIn } from './outputs.js';
import { projectUsing } from './programs.js';

const checkout = path.resolve(process.argv[2]);
const project = projectUsing(checkout);
const { openCapture, openDevice, fileSink } = await import(`${checkout}/dist/index.js`);
const { addProvider } = await import(`${checkout}/dist/experimental.js`);

/** Providers are experimental, so no frozen program has one. What they wrote must stay readable. */
async function recordCountersAndTraces() {
  const device = await openDevice({ driver: 'host' });
  const { index } = device.registerDevice({ name: 'toy', tickFrequencyHz: 1e9 });
  const { id, functions } = device.registerExecutable({ name: 'model', functions: ['gemm'] });
  const origin = { device: index, queue: 0, executableId: BigInt(id), functionOrdinal: 0 };
  const provide = (family, layout, records) =>
    addProvider(device, family, {
      prepare: () => layout,
      enable() {},
      drain: records,
      disable() {},
    });
  const set = { counterSetId: 1n, device: index, sampleValueCount: 1 };
  const layout = {
    counterSets: [{ ...set, counterCount: 1, name: 'waves' }],
    counters: [{ ...set, blockName: 'SQ', name: 'SQ_WAVES' }],
  };
  provide('counters', layout, () => ({
    counterSamples: [
      { ...origin, sampleId: 1n, counterSetId: 1n, scope: 'dispatch', values: [64n] },
    ],
  }));
  provide('executable-traces', {}, () => ({
    traces: [{ ...origin, traceId: 1n, data: Uint8Array.of(1, 2, 3) }],
  }));
  await device.beginProfiling({
    families: ['counters', 'executable-traces'],
    counterSets: [{ name: 'waves', counters: ['SQ_WAVES'] }],
    filter: { function: 'gemm' },
    flushIntervalMs: 0,
    sink: fileSink(`${project.cwd}/counters.halprof`),
  });
  const recorder = device.createRecorder({ device: index });
  const dispatch = recorder.dispatch({ function: functions[0], startTick: 100, endTick: 900 });
  origin.dispatchEventId = BigInt(dispatch);
  await device.close();
}

function withMountedRocm(env) {
  const preload = ['/mnt/libhsa-runtime64.so.1', '/mnt/libamdhip64.so.6'];
  return { ...env, LD_PRELOAD: [env.LD_PRELOAD, ...preload].join(':') };
}

function recordHipProgram() {
  const { env, root, devices } = virtualGpu({ log: false, preload: rocm('6.3.3').preload });
  const sensors = `${root}/sys/bus/pci/devices/${devices[0].pciAddress}`;
  fs.mkdirSync(sensors, { recursive: true });
  fs.writeFileSync(`${sensors}/gpu_busy_percent`, '87\n');
  fs.writeFileSync(`${sensors}/mem_info_vram_used`, '1048576\n');
  fs.copyFileSync(rocm('6.3.3').program('demo'), `${project.cwd}/demo`);
  const families = ['queue-events', 'device-queue-events', 'dispatch-events', 'memory-events'];
  families.push('executable-metadata', 'device-metrics');
  const flags = ['--strict', '--compress', '--families', families.join(), '-o', 'hip.halprof'];
  project.halprof(['record', ...flags, '--', './demo'], withMountedRocm(env));
}

// Outside a namespace, the next two commands would change the machine itself.
assert.match(fs.readFileSync('/proc/self/uid_map', 'utf8'), /^\s*0\s+\d+\s+1\s*$/, 'use unshare');
run('hostname', ['example']);
run('mount', ['--bind', rocm('6.3.3').libDir, '/mnt']);
project.compileTypeScript();
project.runSdk();
project.runHip(withMountedRocm);
project.runOnnxRuntime();
project.runC('.', 'c.halprof');
recordHipProgram();
await recordCountersAndTraces();

for (const folder of [CAPTURES, OUTPUTS]) fs.mkdirSync(folder);
for (const file of fs.readdirSync(project.cwd).filter((name) => name.endsWith('.halprof')))
  fs.copyFileSync(`${project.cwd}/${file}`, `${CAPTURES}/${file}`);
for (const [file, [expected, line]] of Object.entries(COMMANDS)) {
  const { status, stdout, stderr } = await outputOf(checkout, line);
  assert.equal(status, expected, stderr);
  fs.writeFileSync(`${OUTPUTS}/${file}`, stdout);
}
for (const name of ['c', 'counters', 'timer']) {
  const records = await recordsIn(openCapture, `${CAPTURES}/${name}.halprof`);
  fs.writeFileSync(`${OUTPUTS}/${name}.records.json`, JSON.stringify(records, null, 2));
}
