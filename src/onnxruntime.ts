// `halprof/onnxruntime`. It imports nothing of ONNX Runtime: the caller passes that in.
import {
  InferenceProfiler,
  type InferenceOptions,
  type InferenceSessionLike,
  type OperatorReport,
} from './integrations/onnxruntime/inference-profiler.js';
import { ProfileFile } from './integrations/onnxruntime/profile-file.js';
import { checkOptions } from './options/check.js';
import { wrongValue } from './options/values.js';
import { Device } from './record/session/device.js';

export type { InferenceOptions, OperatorReport };

/** The part of the `onnxruntime-node` module that is used. */
export interface OnnxRuntime<Inference> {
  InferenceSession: { create(model: never, options: never): Promise<Inference> };
}

/** ONNX Runtime's own inference session, whose `endProfiling` says what it recorded. */
export type ProfiledInference<Inference> = { endProfiling(): OperatorReport } & Inference;

/**
 * Loads a model as `InferenceSession.create` does. While the device has a session with the
 * `host-execution` family, each run is a range, and each operator a host execution inside it.
 * The operators are recorded when that session ends, or before at `endProfiling` or `release`.
 */
export async function createInferenceSession<Inference extends InferenceSessionLike>(
  ort: OnnxRuntime<Inference>,
  device: Device,
  model: string | Uint8Array,
  options: InferenceOptions = {},
): Promise<ProfiledInference<Inference>> {
  const operation = 'createInferenceSession';
  if (typeof ort?.InferenceSession?.create !== 'function')
    throw wrongValue(`${operation}: ort`, 'the onnxruntime-node module', ort);
  if (!(device instanceof Device))
    throw wrongValue(`${operation}: device`, 'what openDevice gave', device);
  if (typeof model !== 'string' && !(model instanceof Uint8Array))
    throw wrongValue(`${operation}: model`, 'a path or a Uint8Array', model);
  checkOptions(operation, 'InferenceOptions', options);
  const recorder = device.createRecorder({ device: null });

  const beforeNs = process.hrtime.bigint();
  let afterNs = beforeNs;
  const [inference, file] = await ProfileFile.writtenBy(async (profileFilePrefix) => {
    const settings = { ...options.sessionOptions, enableProfiling: true, profileFilePrefix };
    const created = await ort.InferenceSession.create(model as never, settings as never);
    afterNs = process.hrtime.bigint();
    return created;
  });
  const load = { beforeNs, afterNs };
  const setup = { device, recorder, inference, file, load, model, options };
  return new InferenceProfiler(setup).attach() as ProfiledInference<Inference>;
}
