// What `diff --json` prints. schemas/diff.json states the same shape.
import type { Shape } from '../../model/launch-shapes.js';
import type { Problem } from '../../model/problems.js';
import type { Kernel, TimingSource } from '../../model/symbols.js';
import type { Note } from '../notes.js';
import type { StepsSummary } from '../steps/steps.js';
import type { Change } from './estimates.js';
import type { PartTime } from './step-times.js';

/** Of one kernel. No more than 200 can be checked, so all of those are listed. */
export const SHAPES_LISTED = 256;

export interface Times {
  beforeNs: number;
  afterNs: number;
}

/** Of all its launches, warm-up included. */
export interface KernelFigures {
  count: number;
  totalNs: number;
  p50Ns: number;
  /** Of the total time of its source, from 0 to 1. */
  share: number;
}

/** After warm-up. Several shapes that are compared as one have no grid or workgroup. */
export interface ShapeFigures extends Shape, KernelFigures {}

/** A shape that only one capture has is null in the other. */
export interface ShapeChange extends Change {
  before: ShapeFigures | null;
  after: ShapeFigures | null;
  /** What the change is of. It is the mean where the median falls between two clusters of times. */
  statistic: 'median' | 'mean';
  /** It can fail the check by itself. */
  checked: boolean;
}

/** The change is that of `compared`. */
export interface KernelChange extends Kernel, Change {
  /** Only if it differs from `symbol`. */
  afterSymbol?: string;
  before: KernelFigures;
  after: KernelFigures;
  /** The mean of its shapes' medians, for the same mix of them. Null if no launches are alike. */
  compared: Times | null;
  /** It has at least 1% of the time after warm-up, before or after. */
  checked: boolean;
  /** By time. */
  shapes: ShapeChange[];
}

/** Of all kernels of one source, new and vanished ones too. The change is that of `compared`. */
export interface TotalChange extends Times, Change {
  source: TimingSource;
  /** The time after warm-up: for each step if `perStep`, or else in all. */
  compared: Times;
  perStep: boolean;
}

/** The mean time that a step spent on one thing. */
export interface PartChange extends Times {
  kind: PartTime['part']['kind'];
  name: string;
  /** Where a call was made, or where most of its time was. */
  site: string | null;
  /** The bounds of `afterNs - beforeNs`. Null if there are too few steps to tell. */
  intervalNs: [number, number] | null;
}

export interface Latency {
  p50: Times & Change;
  mean: Times & Change;
  p99: Times;
  /** It can fail the check, as it does unless kernels are selected by name. */
  checked: boolean;
  /** By the size of their change. They add up to `mean`. */
  parts: PartChange[];
}

export interface StepCounts extends Pick<StepsSummary, 'name' | 'basis' | 'count' | 'warmUp'> {
  /** Leaves out warm-up, and a last step that was cut short. */
  compared: number;
}

export interface StepsChange {
  before: StepCounts;
  after: StepCounts;
  /** Null if the selected ranges are only a part of each step. */
  latency: Latency | null;
}

export interface Diff {
  before: { complete: boolean; problems: Problem[] };
  after: { complete: boolean; problems: Problem[] };
  /** The intervals of the totals and of the checked kernels all hold together with this chance. */
  confidence: number;
  /** What could not be compared like with like. */
  notes: Note[];
  /** Null unless both captures have steps of one kind after warm-up. */
  steps: StepsChange | null;
  totals: TotalChange[];
  /** By the size of the change in their total time, for each step if there are steps. */
  kernels: KernelChange[];
  added: (Kernel & KernelFigures)[];
  vanished: (Kernel & KernelFigures)[];
  check: { failAbove: number; passed: boolean; failures: string[] } | null;
}
