import { ensure } from '../../base/maps.js';
import type { Process } from '../../model/scopes.js';
import type { DecodedChunk, TimelineView } from '../../model/timeline.js';
import type { LeakSummary } from '../leaks.js';
import { Memory, type MemorySummary } from '../memory.js';
import type { StepsSummary } from '../steps/steps.js';

export type MemoryLevel = Pick<MemorySummary, 'device' | 'kind' | 'liveBytes'>;

/** The memory pass, once for each process: what a process held goes with it, freed or not. */
export class LiveMemory {
  private readonly passes = new Map<Process, Memory>();
  /** Every device and kind that has had a level, which is 0 when its processes have gone. */
  private readonly places = new Map<string, Omit<MemoryLevel, 'liveBytes'>>();

  constructor(private readonly timeline: TimelineView) {}

  add(decoded: DecodedChunk): void {
    ensure(this.passes, decoded.process, () => new Memory(this.timeline, false)).add(decoded);
  }

  /** All events before `ns` have come. */
  advance(ns: number): void {
    for (const pass of this.passes.values()) pass.advance(ns);
  }

  forget(process: Process): void {
    this.passes.delete(process);
  }

  levels(): MemoryLevel[] {
    const bytes = new Map<string, number>();
    for (const pass of this.passes.values()) {
      for (const { device, kind, totalLiveBytes } of pass.levels()) {
        const key = `${device} ${kind}`;
        this.places.set(key, { device, kind });
        bytes.set(key, (bytes.get(key) ?? 0) + totalLiveBytes);
      }
    }
    return [...this.places]
      .map(([key, place]) => ({ ...place, liveBytes: bytes.get(key) ?? 0 }))
      .sort((a, b) => (a.device ?? Infinity) - (b.device ?? Infinity) || 0);
  }

  /** Over the whole life of each process that is running. */
  leaks(steps: StepsSummary | null): LeakSummary[] {
    const leaks = [...this.passes.values()].flatMap((pass) => pass.findLeaks(steps));
    return leaks.sort((a, b) => b.bytes - a.bytes);
  }
}
