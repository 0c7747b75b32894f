// Work that waits for its call, by process and call id. A Map that gains and loses an entry for each
// kernel took a tenth of a Perfetto export (test/bench/export.js). Here, consecutive ids take
// consecutive buckets, and nothing is ever rehashed.
import { groupBy } from '../base/maps.js';

/** A call's id as `keyAt` gives it, so that equal ids have the same type. 0 means no call. */
export type CallId = number | bigint;

const BUCKET_BITS = 18;
const BUCKETS = 1 << BUCKET_BITS;

/** The work of one call. */
interface Entry<Work> {
  process: number;
  callId: CallId;
  /** Counts entries in the order in which they were made. */
  serial: number;
  first: Work;
  /** Most calls start one piece of work, and need no array. */
  others: Work[] | undefined;
  next: Entry<Work> | undefined;
}

function bucketOf(process: number, callId: CallId): number {
  const id = typeof callId === 'number' ? callId : Number(callId % 0x1f_ffff_ffff_ff91n);
  const above = Math.floor(id / BUCKETS);
  const scattered = Math.imul(above ^ Math.imul(process, 0x85ebca6b), 0x9e3779b1);
  return ((id | 0) + (scattered >>> (32 - BUCKET_BITS))) & (BUCKETS - 1);
}

/** A process is given by its index. */
export class WaitingWork<Work> {
  count = 0;
  private readonly buckets = new Array<Entry<Work> | undefined>(BUCKETS).fill(undefined);
  private serial = 0;

  add(process: number, callId: CallId, work: Work): void {
    const bucket = bucketOf(process, callId);
    const next = this.buckets[bucket];
    this.count++;
    for (let entry = next; entry; entry = entry.next) {
      if (entry.callId !== callId || entry.process !== process) continue;
      (entry.others ??= []).push(work);
      return;
    }
    const serial = this.serial++;
    this.buckets[bucket] = { process, callId, serial, first: work, others: undefined, next };
  }

  /** Removes and returns the work of one call, in the order in which it came. */
  take(process: number, callId: CallId): Work[] {
    const bucket = bucketOf(process, callId);
    let previous: Entry<Work> | undefined;
    for (let entry = this.buckets[bucket]; entry; previous = entry, entry = entry.next) {
      if (entry.callId !== callId || entry.process !== process) continue;
      if (previous) previous.next = entry.next;
      else this.buckets[bucket] = entry.next;
      const work = entry.others ? [entry.first].concat(entry.others) : [entry.first];
      this.count -= work.length;
      return work;
    }
    return [];
  }

  /** For each process, the calls whose work waits, oldest first. */
  callsByProcess(): Map<number, { callId: CallId }[]> {
    const entries: Entry<Work>[] = [];
    for (const head of this.buckets)
      for (let entry = head; entry; entry = entry.next) entries.push(entry);
    entries.sort((a, b) => a.serial - b.serial);
    return groupBy(entries, ({ process }) => process);
  }
}
