// The durations of each kernel of one capture, by launch shape.
import { keyOf } from '../../base/key-cache.js';
import { KeyTable } from '../../base/wasm.generated.js';
import type { CaptureSource } from '../../model/chunk.js';
import { shapeColumns, shapeKey, shapeOf, type Shape } from '../../model/launch-shapes.js';
import type { Problem } from '../../model/problems.js';
import { Timing } from '../../model/spans.js';
import { kernelOf, type Kernel } from '../../model/symbols.js';
import { Timeline, type TimelineOptions } from '../../model/timeline.js';
import { DurationsPool, type Durations } from './durations.js';

/** Of all kernels together. Past it, a new shape counts as one that was not recorded. */
const MAX_SHAPES = 1 << 15;
export const UNKNOWN_SHAPE: Shape = { grid: null, workgroup: null };

/** The launches of one shape after warm-up. */
export interface ShapeLaunches extends Shape {
  /** Its durations have this tag in `steady`. */
  tag: number;
  count: number;
  totalNs: number;
  /** How many launches of the kernel came before its first one, and before its last. */
  first: number;
  last: number;
}

export class KernelLaunches {
  readonly all: Durations;
  /** Those after warm-up. Without warm-up, this is `all`. */
  readonly steady: Durations;
  /** By `shapeKey`. */
  readonly shapes = new Map<string, ShapeLaunches>();

  constructor(
    readonly kernel: Kernel,
    private readonly pool: DurationsPool,
    hasWarmUp = false,
  ) {
    this.all = pool.make();
    this.steady = hasWarmUp ? pool.make() : this.all;
  }

  addShape(shape: Shape): ShapeLaunches {
    const { shapes, steady } = this;
    const launches = {
      ...shape,
      tag: shapes.size,
      count: 0,
      totalNs: 0,
      first: steady.count,
      last: 0,
    };
    shapes.set(shapeKey(shape), launches);
    return launches;
  }

  /** A launch during warm-up is given no shape. */
  add(ns: number, shape?: ShapeLaunches): void {
    if (this.steady !== this.all) this.pool.add(this.all, ns);
    if (!shape) return;
    shape.count++;
    shape.totalNs += ns;
    shape.last = this.steady.count;
    this.pool.add(this.steady, ns, shape.tag);
  }
}

export interface CaptureLaunches {
  problems: Problem[];
  /** Kernels ran one at a time, to be counted or traced. */
  timingDisturbed?: boolean | undefined;
  /** In the order of their first launches. */
  kernels: KernelLaunches[];
  /** Kernels that ran, and of which no launch has a valid duration. They have no launches here. */
  untimed?: KernelLaunches[] | undefined;
}

/** `warmUntilNs` has the end of each process's warm-up, by its index. */
export async function readLaunches(
  source: CaptureSource,
  options: TimelineOptions,
  warmUntilNs?: ReadonlyMap<number, number>,
): Promise<CaptureLaunches> {
  const timeline = await Timeline.open(source, options);
  const pool = new DurationsPool();
  const kernels: KernelLaunches[] = [];
  const byId: KernelLaunches[] = [];
  const addKernel = (id: number): KernelLaunches => {
    const kernel = new KernelLaunches(kernelOf(timeline.scopes.symbols, id), pool, !!warmUntilNs);
    kernels.push(kernel);
    return kernel;
  };
  const withoutDuration = new Set<number>();
  let shapeCount = 0;
  const findShape = (kernel: KernelLaunches, shape: Shape): ShapeLaunches =>
    kernel.shapes.get(shapeKey(shape)) ??
    (shapeCount++ < MAX_SHAPES
      ? kernel.addShape(shape)
      : (kernel.shapes.get(shapeKey(UNKNOWN_SHAPE)) ?? kernel.addShape(UNKNOWN_SHAPE)));
  // These only spare most launches the look-up by text, so they may be dropped at any time.
  const { arena } = timeline.scopes;
  const [table, byNumber] = [KeyTable.make(arena), [] as ShapeLaunches[]];
  let numbers: Int32Array = new Int32Array(0);
  for await (const { chunk, columns, kernels: spans, process } of timeline.chunks()) {
    if (!spans) continue;
    if (table.size() > 2 * MAX_SHAPES) {
      table.clear();
      byNumber.length = 0;
    }
    numbers = arena.scratch(numbers, spans.count);
    const keys = shapeColumns(chunk, spans, columns.filledWith(0, 'zero'));
    table.numberRows(...keys, numbers, spans.count, true);
    const untilNs = warmUntilNs?.get(process.index) ?? -Infinity;
    for (let i = 0; i < spans.count; i++) {
      if (spans.timing[i] > +Timing.DurationOnly) {
        withoutDuration.add(spans.kernel[i]);
        continue;
      }
      const kernel = (byId[spans.kernel[i]] ??= addKernel(spans.kernel[i]));
      const warmsUp = spans.startNs[i] < untilNs && spans.timing[i] === +Timing.Mapped;
      const shape = warmsUp
        ? undefined
        : (byNumber[numbers[i]] ??= findShape(kernel, shapeOf(keyOf(table, numbers[i]))));
      kernel.add(spans.durationNs[i], shape);
    }
  }
  const { problems, collection } = timeline.ledger.accounts();
  const untimed = [...withoutDuration]
    .filter((id) => !byId[id])
    .map((id) => new KernelLaunches(kernelOf(timeline.scopes.symbols, id), pool));
  return { problems, kernels, untimed, timingDisturbed: collection?.timingDisturbed };
}
