// The dispatches that a live session says have not finished. It lists the oldest few of each queue.
import { DispatchEventWord as Word } from '../../format/generated/words.js';
import { keyAt, nsSince, wordsOf } from '../../format/words.js';
import type { Process } from '../../model/scopes.js';
import type { DecodedChunk, TimelineView } from '../../model/timeline.js';
import type { AwaitedWork } from '../steps/process-steps.js';
import { stepKey } from '../steps/step-lookup.js';

/** A program reports a dispatch at most this long after it has finished. */
export const REPORT_DELAY_NS = 50e6;

/** The oldest unfinished dispatch of a queue. */
export interface QueueHead extends AwaitedWork {
  process: Process;
  id: number | bigint;
  symbol: number;
  /** About when it became the oldest, and so could start. */
  sinceNs: number;
}

export class Running {
  /** By process, and then by device and queue. */
  private readonly queues = new Map<Process, Map<string, QueueHead>>();

  constructor(private readonly timeline: TimelineView) {}

  /** Takes a chunk of unfinished dispatches. The earlier list was still true at `previousNs`. */
  replace({ chunk, process }: DecodedChunk, previousNs: number): void {
    const { ranges, scopes } = this.timeline;
    const { words, step, end } = wordsOf(chunk.payload);
    const [earlier, heads] = [this.queues.get(process), new Map<string, QueueHead>()];
    for (let at = 0; at < end; at += step) {
      const queue = `${words[at + Word.device]} ${words[at + Word.queue]}`;
      const submitNs = nsSince(words, at + Word.submitTimeNs, process.session.origin);
      const [head, before] = [heads.get(queue), earlier?.get(queue)];
      if (head) {
        head.nextSubmitNs = Math.min(head.nextSubmitNs, submitNs);
        continue;
      }
      const id = keyAt(words, at + Word.eventId);
      const freeNs = before ? previousNs - REPORT_DELAY_NS : -Infinity;
      heads.set(queue, {
        process,
        id,
        symbol: scopes.symbolAt(process, words, at + Word.executableId),
        sinceNs: before?.id === id ? before.sinceNs : Math.max(submitNs, freeNs),
        step: stepKey(ranges.at(process, words, at + Word.rangeId, submitNs)),
        threadId: words[at + Word.threadId],
        submitNs,
        nextSubmitNs: Infinity,
      });
    }
    this.queues.set(process, heads);
  }

  forget(process: Process): void {
    this.queues.delete(process);
  }

  of(process: Process): QueueHead[] {
    return [...(this.queues.get(process)?.values() ?? [])];
  }

  /** Oldest first. */
  all(): QueueHead[] {
    const heads = [...this.queues.keys()].flatMap((process) => this.of(process));
    return heads.sort((a, b) => a.sinceNs - b.sinceNs);
  }
}
