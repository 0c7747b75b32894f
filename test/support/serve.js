// test/programs/serve.hip with no fault, on a host that may have faults of its own.
import { summaryOf } from './reading.js';

/** Ten steps' worth of kernels. That loop never leaves a GPU idle for so long by itself. */
const STARVED_NS = 20e6;

const wasStarved = ({ longestIdle }) =>
  longestIdle.some(({ warmUp, durationNs }) => !warmUp && durationNs > STARVED_NS);

/**
 * Findings about a run that the host starved are true, and are not the program's. After such a run,
 * `record`, which resolves with the file, is called again, at most four times. Resolves with the last summary.
 */
export async function unstarvedSummary(record) {
  for (let retries = 4; ; retries--) {
    const summary = await summaryOf(await record());
    if (retries === 0 || summary.findings.length === 0 || !wasStarved(summary)) return summary;
  }
}
