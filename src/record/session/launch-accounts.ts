// The launch timer's share of a session's dispatch accounts.
import type { ChunkType, DispatchCounts } from '../../format/generated/records.js';
import { decodeRecords, type Payload } from '../../format/record-codec.js';
import { pendingChunk, type PendingChunk } from './pending-chunk.js';
import type { ProblemLog } from './problem-log.js';

const SAMPLES_UNFINISHED = {
  code: 'SAMPLES_UNFINISHED',
  message: 'sampled launches were still running when the session or their process ended',
};

/**
 * The `dispatch-counts` that go with a chunk of `type`. It is only for a process whose queues are
 * not intercepted: in the others, each launch is counted as the dispatch that it becomes.
 */
export function* launchAccounts(
  type: ChunkType,
  processId: number,
  payload: Payload,
  lost: { dropped: number; filtered: number },
  problems: ProblemLog,
): Generator<PendingChunk> {
  const counts: DispatchCounts = { filtered: 0n, skipped: 0n, sampled: 0n, droppedSamples: 0n };
  if (type === 'launch-samples') {
    counts.sampled = BigInt(payload.count);
    counts.droppedSamples = BigInt(lost.dropped);
    counts.filtered = BigInt(lost.filtered);
  } else if (type === 'launch-counts') {
    for (const launches of decodeRecords(type, payload)) {
      const { unsampled, defaultStream, capturing, poolFull, failed, unfinished } = launches;
      counts.skipped += unsampled + defaultStream + capturing + poolFull + failed;
      counts.droppedSamples += unfinished;
      if (unfinished > 0n) problems.report(SAMPLES_UNFINISHED);
      counts.filtered += launches.filtered;
    }
  } else return;
  // A producer is not trusted to keep its sums within 64 bits.
  counts.skipped = BigInt.asUintN(64, counts.skipped);
  counts.droppedSamples = BigInt.asUintN(64, counts.droppedSamples);
  counts.filtered = BigInt.asUintN(64, counts.filtered);
  if (Object.values(counts).some(Boolean))
    yield pendingChunk('dispatch-counts', processId, [counts]);
}
