// Synthetic runs of a program that allocates from named sites, as the ROCm recorder writes them.
import { gpuSession } from './gpu-session.js';

export const MIB = 2 ** 20;
/** `MemoryFlag` of schemas/records.fbs. */
export const [FOLLOWED, RUNTIME_OWNED, PART_OF_POOL] = [1 << 16, 1 << 17, 1 << 18];

/** A clock that moves on with each event. Without `stacks`, no allocation has a site. */
export function memoryRun({ stacks = true, ...options } = {}) {
  const gpu = gpuSession(options);
  const stackIds = new Map();
  let [ns, lastId, events, kernels] = [1000, 0n, [], []];
  const stackOf = (site) => {
    if (!stacks) return 0;
    if (!stackIds.has(site)) {
      const stackId = stackIds.set(site, stackIds.size + 1).size;
      const frames = site.split(' ').map((symbol, depth) => ({ symbol, depth }));
      gpu.session.add(
        'stack-frames',
        frames.map((frame) => ({ ...frame, stackId, library: '/app' })),
      );
    }
    return stackIds.get(site);
  };
  const run = {
    gpu,
    now: () => ns,
    wait: (moreNs) => void (ns += Math.round(moreNs)),
    /** `site` is a function and its callers, with spaces between. Returns what `free` takes. */
    allocate(site, bytes, fields = {}) {
      const event = {
        type: 'buffer-allocate',
        allocationId: ++lastId,
        device: 0,
        length: BigInt(bytes),
        flags: FOLLOWED,
        stackId: stackOf(site),
        ...fields,
      };
      events.push({ ...event, hostTimeNs: gpu.host((ns += 1000)) });
      return event;
    },
    free(event) {
      const type = event.type === 'queue-alloca' ? 'queue-dealloca' : 'buffer-free';
      events.push({ ...event, type, hostTimeNs: gpu.host((ns += 1000)) });
    },
    launch(name = 'kernel') {
      ns += 1000;
      kernels.push([name, ns + 10, ns + 500, { submitTimeNs: gpu.host(ns) }]);
    },
    /** Writes the events so far. `fields` are those of the memory events' chunk. */
    flush({ type = 'memory-events', ...fields } = {}) {
      if (events.length > 0) gpu.session.add(type, events, fields);
      if (kernels.length > 0) gpu.dispatch(kernels);
      [events, kernels] = [[], []];
    },
    /** Returns the capture. */
    end() {
      run.flush();
      return gpu.end({ hostTimeNs: gpu.host(ns + 1000) });
    },
  };
  return run;
}
