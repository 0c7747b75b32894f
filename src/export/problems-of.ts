import type { CaptureSource } from '../model/chunk.js';
import type { Problem } from '../model/problems.js';
import { Timeline } from '../model/timeline.js';

/** Reads a whole capture for its problems. It is for exporters that copy records and time none. */
export async function problemsOf(source: CaptureSource): Promise<Problem[]> {
  const timeline = await Timeline.open(source);
  for await (const decoded of timeline.chunks({ readsQueueEvents: true })) void decoded;
  return timeline.ledger.accounts().problems;
}
