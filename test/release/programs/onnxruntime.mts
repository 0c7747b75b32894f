// Uses what `halprof/onnxruntime` exported in 0.1.0. Its argument is a model of y = cos(sin(x)).
import assert from 'node:assert/strict';
import { fileSink, openDevice } from 'halprof';
import { createInferenceSession } from 'halprof/onnxruntime';
import type {
  InferenceOptions,
  OnnxRuntime,
  OperatorReport,
  ProfiledInference,
} from 'halprof/onnxruntime';
import * as ort from 'onnxruntime-node';

await using device = await openDevice({ driver: 'host' });
const runtime: OnnxRuntime<ort.InferenceSession> = ort;
const options: InferenceOptions = {
  name: 'chain',
  nameBy: 'node',
  sessionOptions: { intraOpNumThreads: 1 },
};
const model: ProfiledInference<ort.InferenceSession> = await createInferenceSession(
  runtime,
  device,
  process.argv[2],
  options,
);

await using session = await device.beginProfiling({
  families: ['host-execution'],
  sink: fileSink('onnxruntime.halprof'),
});
await model.run({ x: new ort.Tensor('float32', [0.5], []) });
const report: OperatorReport = model.endProfiling();
assert.deepEqual([report.runs, report.operators, report.missingRuns], [1, 2, 0]);
assert.equal((await session.end()).complete, true);
await model.release();
