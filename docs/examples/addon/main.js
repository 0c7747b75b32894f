// JavaScript and an addon record into one session.
//
//   npx node-gyp rebuild && node main.js run.halprof
import { createRequire } from 'node:module';
import { fileSink, openDevice } from 'halprof';

const { countPrimes } = createRequire(import.meta.url)('./build/Release/primes.node');

// `intercept` connects this process's libhalprof.so to the device, with or without ROCm.
const device = await openDevice({ intercept: true });
const recorder = device.createRecorder();
const session = await device.beginProfiling({
  families: ['host-execution'],
  sink: fileSink(process.argv[2], { overwrite: true }),
});

recorder.mark('calling the addon');
console.log(`${countPrimes()} primes`);

await session.end();
await device.close();
