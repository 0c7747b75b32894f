import { gpuSession } from './gpu-session.js';

/** A launch takes `LAUNCH_NS`, and submits as it ends. An idle GPU starts `LATENCY_NS` after that. */
export const [LAUNCH_NS, LATENCY_NS, WAKE_NS] = [4000, 3000, 10_000];
const library = '/usr/bin/serve';
const LOADED_CODE = 2;

/**
 * Writes the capture of a program that is played out call by call, so that a test knows every time
 * in it. `ns` is the host's clock. With `calls: false` it is recorded as by a HIP whose calls cannot
 * be seen. Other options go to `gpuSession`.
 */
export class ScriptedProgram {
  ns = 1e6;
  threadId = 100;
  #streamEnds = new Map();
  #rangeId = 0n;
  #lastId = 0n;
  #ids = { 'call-names': new Map(), 'stack-frames': new Map() };
  #held = { kernels: [], 'queue-device-events': [], 'api-calls': [], 'range-events': [] };

  constructor({ rank, calls = true, ...options } = {}) {
    Object.assign(this, { gpu: gpuSession(options), hasCalls: calls, rank });
    const { session } = this.gpu;
    if (rank !== undefined) session.add('processes', [{ pid: 100 + rank, rank }]);
    session.add('libraries', [{ path: '/opt/rocm/lib/libamdhip64.so.7' }]);
  }

  /** When the GPU will have done all that it was given. */
  get doneNs() {
    return Math.max(0, ...this.#streamEnds.values());
  }

  /** The host does something of its own. */
  work(ns) {
    this.ns += Math.round(ns);
  }

  call(name, kind, ns, { site, ...fields } = {}) {
    const startNs = this.gpu.host(this.ns);
    this.work(ns);
    if (!this.hasCalls) return 0n;
    this.#held['api-calls'].push({
      ...{ callId: ++this.#lastId, kind, startNs, endNs: this.gpu.host(this.ns) },
      ...this.#context(),
      nameId: this.#idOf('call-names', name, (nameId) => ({ nameId, name })),
      stackId:
        site && this.#idOf('stack-frames', site, (stackId) => ({ stackId, symbol: site, library })),
      ...fields,
    });
    return this.#lastId;
  }

  /** With `loadNs`, the call first loads the kernel's code for that long. */
  launch(name, ns, { stream = 1, grid = 1, loadNs = 0 } = {}) {
    const flags = loadNs > 0 ? LOADED_CODE : 0;
    const loaded = { executableId: ++this.#lastId, hostTimeNs: this.gpu.host(this.ns + loadNs) };
    if (loadNs > 0) this.gpu.session.add('executables', [loaded]);
    const callId = this.call('hipLaunchKernel', 'launch', LAUNCH_NS + loadNs, { flags });
    const fields = { callId, submitTimeNs: this.gpu.host(this.ns), ...this.#context() };
    const place = { queue: stream, workgroupCount: [grid, 1, 1] };
    this.#held.kernels.push([name, ...this.#enqueue(stream, ns), { ...fields, ...place }]);
  }

  /** A copy by a DMA engine, which the host does not wait for. */
  copy(ns, { stream = 1 } = {}) {
    const callId = this.call('hipMemcpyAsync', 'copy', LAUNCH_NS);
    const [startTick, endTick] = this.#enqueue(stream, ns).map(this.gpu.tick);
    const fields = { type: 'copy', device: 0, payloadLength: 4096n, threadId: this.threadId };
    this.#held['queue-device-events'].push({ ...fields, callId, startTick, endTick });
  }

  allocate(bytes, { site, ns = 20_000 }) {
    const [length, hostTimeNs] = [BigInt(bytes), this.gpu.host(this.ns)];
    const allocationId = this.call('hipMalloc', 'allocate', ns, { site, bytes: length });
    const { stackId, threadId } = this.#held['api-calls'].at(-1);
    const fields = { type: 'buffer-allocate', device: 0, length, hostTimeNs, stackId, threadId };
    (this.#held['memory-events'] ??= []).push({ ...fields, allocationId });
  }

  wait({ name = 'hipDeviceSynchronize', site, wakeNs = WAKE_NS } = {}) {
    this.call(name, 'wait', Math.max(0, this.doneNs - this.ns) + wakeNs, { site });
  }

  range(name, body, role = 'none') {
    const [parentId, rangeId] = [this.#rangeId, ++this.#lastId];
    const event = (fields) => {
      const now = { hostTimeNs: this.gpu.host(this.ns), threadId: this.threadId };
      this.#held['range-events'].push({ rangeId, ...now, ...fields });
    };
    event({ type: 'begin', name, role, parentId });
    this.#rangeId = rangeId;
    body();
    this.#rangeId = parentId;
    event({ type: 'end' });
  }

  /** Runs `body` on another thread, which is in no range. */
  asThread(threadId, body) {
    const own = [this.threadId, this.#rangeId];
    [this.threadId, this.#rangeId] = [threadId, 0n];
    body();
    [this.threadId, this.#rangeId] = own;
  }

  /** Writes what has happened so far, in the order of a recorder's flush. */
  flush() {
    const { kernels, 'range-events': ranges, ...rest } = this.#held;
    if (ranges.length > 0) this.gpu.session.add('range-events', ranges.splice(0));
    if (kernels.length > 0) this.gpu.dispatch(kernels.splice(0));
    for (const [type, records] of Object.entries(rest))
      if (records.length > 0) this.gpu.session.add(type, records.splice(0));
  }

  /** Returns the `CaptureBuilder`. */
  end() {
    this.flush();
    return this.gpu.end({ hostTimeNs: this.gpu.host(Math.max(this.ns, this.doneNs)) });
  }

  #context() {
    return { threadId: this.threadId, rangeId: this.#rangeId };
  }

  #enqueue(stream, ns) {
    const startNs = Math.max(this.#streamEnds.get(stream) ?? 0, this.ns + LATENCY_NS);
    this.#streamEnds.set(stream, startNs + Math.round(ns));
    return [startNs, startNs + Math.round(ns)];
  }

  #idOf(type, text, recordOf) {
    const ids = this.#ids[type];
    if (!ids.has(text)) this.gpu.session.add(type, [recordOf(ids.set(text, ids.size + 1).size)]);
    return ids.get(text);
  }
}
