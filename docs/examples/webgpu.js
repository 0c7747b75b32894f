// Times WebGPU compute passes with timestamp queries. The submitting loop never waits for them.
//
//   node docs/examples/webgpu.js run.halprof
import { fileSink, openDevice } from 'halprof';
import { create, globals } from 'webgpu';

const { GPUBufferUsage: Usage, GPUMapMode } = globals;

/** Records the compute passes of one WebGPU device as the dispatches of a registered device. */
class PassTimer {
  #idle = [];
  #reading = new Set();

  constructor(profiler, gpu, name) {
    this.gpu = gpu;
    // WebGPU's ticks are nanoseconds, from an origin of their own.
    const { index } = profiler.registerDevice({ name, tickFrequencyHz: 1e9 });
    this.recorder = profiler.createRecorder({ device: index });
  }

  /** Submits the pass that `encode` fills, and times it if a session wants `target`. */
  submit(target, encode) {
    if (!this.recorder.shouldProfileDispatch(target)) return this.#submit(encode);
    const submitTimeNs = process.hrtime.bigint();
    const reading = this.#time(encode)
      .then(([startTick, endTick]) => {
        this.recorder.dispatch({ function: target, submitTimeNs, startTick, endTick });
      })
      .finally(() => this.#reading.delete(reading));
    this.#reading.add(reading);
  }

  /**
   * Waits for the outstanding queries, then ties the GPU's clock to the host's. WebGPU cannot read
   * its clock directly, so this brackets an empty pass, and keeps the narrowest of a few tries.
   */
  async settle() {
    await Promise.all(this.#reading);
    const samples = [];
    for (let i = 0; i < 5; i++) {
      const hostTimeBeginNs = process.hrtime.bigint();
      const [deviceTick] = await this.#time(() => {});
      samples.push({ deviceTick, hostTimeBeginNs, hostTimeEndNs: process.hrtime.bigint() });
    }
    const width = (sample) => Number(sample.hostTimeEndNs - sample.hostTimeBeginNs);
    this.recorder.clockSample(samples.sort((a, b) => width(a) - width(b))[0]);
  }

  /** Submits at once. The pass's two ticks come later. */
  async #time(encode) {
    const query = this.#idle.pop() ?? {
      querySet: this.gpu.createQuerySet({ type: 'timestamp', count: 2 }),
      resolved: this.gpu.createBuffer({ size: 16, usage: Usage.QUERY_RESOLVE | Usage.COPY_SRC }),
      readable: this.gpu.createBuffer({ size: 16, usage: Usage.MAP_READ | Usage.COPY_DST }),
    };
    this.#submit(encode, query);
    await query.readable.mapAsync(GPUMapMode.READ);
    const ticks = [...new BigUint64Array(query.readable.getMappedRange())];
    query.readable.unmap();
    this.#idle.push(query);
    return ticks;
  }

  #submit(encode, { querySet, resolved, readable } = {}) {
    const encoder = this.gpu.createCommandEncoder();
    const timestampWrites = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
    const pass = encoder.beginComputePass(querySet ? { timestampWrites } : {});
    encode(pass);
    pass.end();
    if (querySet) {
      encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
      encoder.copyBufferToBuffer(resolved, 0, readable, 0, 16);
    }
    this.gpu.queue.submit([encoder.finish()]);
  }
}

// Dawn otherwise rounds timestamps to 65 µs.
const dawn = create(['disable-dawn-features=timestamp_quantization']);
const adapter = await dawn.requestAdapter();
if (!adapter) throw new Error('WebGPU has no adapter: point VK_ICD_FILENAMES at a Vulkan driver');
const gpu = await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] });

const module = gpu.createShaderModule({
  code: `
    @group(0) @binding(0) var<storage, read_write> x: array<f32>;
    @compute @workgroup_size(64) fn shift(@builtin(global_invocation_id) id: vec3u) {
      x[id.x] += 1.0;
    }
    @compute @workgroup_size(64) fn iterate(@builtin(global_invocation_id) id: vec3u) {
      for (var i = 0; i < 200; i++) { x[id.x] = cos(x[id.x]); }
    }`,
});
const buffer = gpu.createBuffer({ size: 256 * 64 * 4, usage: Usage.STORAGE });

const profiler = await openDevice({ driver: 'host' });
const timer = new PassTimer(profiler, gpu, adapter.info.description || 'WebGPU');
const { functions } = profiler.registerExecutable({ functions: ['shift', 'iterate'] });
const steps = functions.map((target) => {
  const compute = { module, entryPoint: target.name };
  const pipeline = gpu.createComputePipeline({ layout: 'auto', compute });
  const entries = [{ binding: 0, resource: { buffer } }];
  const group = gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return () =>
    timer.submit(target, (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(256);
    });
});

for (const step of steps) step(); // No session: these are not timed.

const session = await profiler.beginProfiling({
  families: ['dispatch-events'],
  sink: fileSink(process.argv[2], { overwrite: true }),
});
await timer.settle();
for (let i = 0; i < 10; i++) for (const step of steps) step();
await timer.settle();
const { dispatches } = await session.end();
console.log(`Recorded ${dispatches.recorded} passes on ${profiler.physicalDevices.at(-1).name}`);

await profiler.close();
gpu.destroy();
