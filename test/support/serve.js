// test/programs/serve.hip with no fault, on a host that may have faults of its own.
import { summaryOf } from './reading.js';

/** What the kernels of one step take. */
const STEP_NS = 2.1e6;

/** Whether the host left a GPU idle for long, or in most steps. That loop never does so by itself. */
const wasStarved = ({ longestIdle, steps }) =>
  longestIdle.some(({ warmUp, durationNs }) => !warmUp && durationNs > 8 * STEP_NS) ||
  steps.totalNs > 1.25 * STEP_NS * (steps.count - steps.warmUp);

/**
 * Findings about a starved run are true, and are not the program's. So `record`, which resolves with the
 * file, is called up to ten times until a run is not. Resolves with the last one's summary.
 */
export async function unstarvedSummary(record) {
  for (let left = 9; ; left--) {
    const summary = await summaryOf(await record());
    if (left === 0 || !wasStarved(summary)) return summary;
  }
}
