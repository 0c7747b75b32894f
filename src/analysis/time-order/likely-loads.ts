// Other tools' traces do not record code loads. HIP loads or compiles a kernel at its first launch, so
// a long gap that such a launch ends was most likely that. This decides warm-up, and is never a cause.
import { ensure } from '../../base/maps.js';
import type { Process, Scopes } from '../../model/scopes.js';
import type { Stretch, Sweep } from './stretch.js';
import { NO_LABEL, WorkKind } from './kinds.js';

const MIN_GAP_NS = 20e6;

export class LikelyLoads implements Sweep {
  private readonly processes = new Map<Process, { launched: Set<number>; reachNs: number }>();

  constructor(private readonly scopes: Scopes) {}

  /** Adds to each host's `likelyLoads`. */
  take({ held, order, queues }: Stretch): void {
    const blind = (process: Process): boolean =>
      Boolean(process.session.facts.importedFrom) && !held.host(process).hasCalls;
    if (!queues.some(({ process }) => blind(process))) return;
    const { queue, kind, kernel, startNs, endNs } = held.work;
    for (const i of order) {
      const { process } = this.scopes.queues[queue[i]];
      if (kind[i] === +WorkKind.Copy || !blind(process)) continue;
      const own = ensure(this.processes, process, () => ({
        launched: new Set<number>(),
        reachNs: startNs[i],
      }));
      if (startNs[i] - own.reachNs >= MIN_GAP_NS && !own.launched.has(kernel[i]))
        held.host(process).likelyLoads.add(startNs[i] - 1, NO_LABEL);
      own.launched.add(kernel[i]);
      own.reachNs = Math.max(own.reachNs, endNs[i]);
    }
  }
}
