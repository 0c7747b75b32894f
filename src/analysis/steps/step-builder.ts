// Adds kernels to their steps, and explains the time between them.
import type { Process, Scopes } from '../../model/scopes.js';
import {
  CopyTimes,
  explainGap,
  type Cause,
  type Launcher,
  type PieceTaker,
} from '../idle/causes.js';
import { ByLane } from '../time-order/by-lane.js';
import { Host } from '../time-order/host.js';
import { NO_LABEL } from '../time-order/labels.js';
import { WorkKind, type Work } from '../time-order/work.js';
import { kernelPart, PartNames, PartSums, type PartList } from './parts.js';

/** One step. Times count from the start of the capture. */
export class StepRun implements PartList {
  /** Counts from 0 in its process. */
  index = 0;
  warmUp = false;
  /** The loop or the profiler stopped in it. It is counted, and has no part in statistics. */
  stub = false;
  /** Until it is finished, the end of its kernels so far. */
  endNs: number;
  kernels = 0;
  /** The union of its kernels, and of those that are not communication. */
  busyNs = 0;
  computeNs = 0;
  computeEndNs: number;
  rangeEndNs = -Infinity;
  parts: number[] = [];
  tidyAt = 64;

  /** `rangeLabel` is that of its own range, and `serial` that of its `StepRange`, if it has one. */
  constructor(
    readonly process: Process,
    readonly name: string,
    readonly threadId: number,
    readonly startNs: number,
    readonly rangeLabel = NO_LABEL,
    readonly serial = -1,
  ) {
    this.endNs = this.computeEndNs = startNs;
  }

  get wallNs(): number {
    return this.endNs - this.startNs;
  }
}

export class StepBuilder implements PieceTaker {
  readonly names: PartNames;
  private readonly sums = new PartSums();
  private readonly copies: ByLane<CopyTimes>;
  private readonly launcher: Launcher = { host: new Host(), threadId: 0, submitNs: NaN };
  private rangeLabel = NO_LABEL;

  constructor(scopes: Scopes) {
    this.names = new PartNames(scopes);
    this.copies = new ByLane(scopes, () => new CopyTimes());
  }

  addCopy({ queue, startNs, endNs }: Work, i: number): void {
    this.copies.ofQueue(queue[i]).add(startNs[i], endNs[i]);
  }

  /** Kernels come in order of their starts. */
  addKernel(step: StepRun, host: Host, work: Work, i: number): void {
    const startNs = work.startNs[i];
    const endNs = work.endNs[i];
    this.sums.select(step);
    if (startNs > step.endNs) {
      const copies = this.copies.ofQueue(work.queue[i]);
      this.explain(step, host, work.threadId[i], work.submitNs[i], startNs, copies);
      copies.forgetBefore(startNs);
    }
    this.sums.add(kernelPart(work.kernel[i]), endNs - startNs);
    step.kernels++;
    if (endNs > step.endNs) {
      step.busyNs += endNs - Math.max(startNs, step.endNs);
      step.endNs = endNs;
    }
    if (work.kind[i] !== +WorkKind.Communication && endNs > step.computeEndNs) {
      step.computeNs += endNs - Math.max(startNs, step.computeEndNs);
      step.computeEndNs = endNs;
    }
  }

  /** A step lasts until both its last kernel and its range, at `rangeEndNs`, have ended. */
  finish(step: StepRun, host: Host, rangeEndNs = -Infinity): void {
    this.sums.select(step);
    step.rangeEndNs = rangeEndNs;
    if (rangeEndNs > step.endNs) {
      this.explain(step, host, step.threadId, Infinity, rangeEndNs, undefined);
      step.endNs = rangeEndNs;
    }
    this.sums.close(step);
  }

  /** The step as it stands, which further kernels leave unchanged. */
  copyOf(step: StepRun): StepRun {
    this.sums.close(step);
    const { process, name, threadId, startNs, parts } = step;
    return Object.assign(new StepRun(process, name, threadId, startNs), step, {
      parts: [...parts],
    });
  }

  piece(cause: Cause, call: number, range: number, ns: number): void {
    this.sums.add(
      this.names.idlePart(cause, call, range === this.rangeLabel ? NO_LABEL : range),
      ns,
    );
  }

  private explain(
    step: StepRun,
    host: Host,
    threadId: number,
    submitNs: number,
    toNs: number,
    copies: CopyTimes | undefined,
  ): void {
    const { launcher } = this;
    launcher.host = host;
    launcher.threadId = threadId | 0;
    launcher.submitNs = submitNs;
    this.rangeLabel = step.rangeLabel;
    explainGap(launcher, step.endNs, toNs, copies, this);
  }
}
