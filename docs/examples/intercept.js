// Samples the dispatches of a ROCm addon in this very process, in two sessions, while it runs.
// The addon stands for your runtime: test/embed/hsa_addon.cc is one.
//
//   node docs/examples/intercept.js ADDON CODE_OBJECT run.halprof
import { createRequire } from 'node:module';
import { setTimeout } from 'node:timers/promises';
import { fileSink, openDevice } from 'halprof';

const [addon, codeObject, file] = process.argv.slice(2);

// This comes first: ROCr looks for tools only when it starts.
const device = await openDevice({ intercept: true });
const runtime = createRequire(import.meta.url)(addon);
runtime.start(codeObject);

const sink = fileSink(file, { overwrite: true });
for (let i = 0; i < 2; i++) {
  const session = await device.beginProfiling({ families: ['dispatch-events'], sink });
  for (const goal = runtime.submitted() + 100; runtime.submitted() < goal;) await setTimeout(5);
  const { dispatches } = await session.end();
  console.log(`Session ${session.id} recorded ${dispatches.recorded} dispatches`);
}

runtime.stop();
await device.close();
