// What devices did, as columns: kernels and copies that wait to be put in order of time.
import { copyBytes, type Arena } from '../../base/arena.js';
import { gatherFloats, gatherInts } from '../../base/wasm.generated.js';
import { moveBytes, WorkColumns } from '../wasm.generated.js';
import { WorkKind } from './kinds.js';
import type { Renumbering } from '../slices/renumbering.js';

/** RCCL's kernels, MSCCL's, and the all-reduces that vLLM and SGLang bring themselves. */
const COMMUNICATION = /(nccl|rccl|msccl)\w*kernel|mscclpp|cross_device_reduce|quickreduce/i;

export function kindOfKernel(symbol: string): WorkKind {
  if (/^__amd_rocclr_(copy|fill)/.test(symbol)) return WorkKind.CopyKernel;
  return COMMUNICATION.test(symbol) ? WorkKind.Communication : WorkKind.Compute;
}

const MANY_ROWS = 1 << 17;

const COLUMNS = [
  'startNs',
  'endNs',
  'submitNs',
  'kind',
  'kernel',
  'queue',
  'threadId',
  'step',
  'shape',
  'node',
] as const;
type Column = (typeof COLUMNS)[number];

/** Views of a `Work`'s rows. */
export type WorkSubtotal = Pick<Work, Column>;

export class Work {
  count = 0;
  /** As in `Spans`. */
  startNs: Float64Array = new Float64Array(0);
  endNs: Float64Array = new Float64Array(0);
  submitNs: Float64Array = new Float64Array(0);
  kernel: Int32Array = new Int32Array(0);
  queue: Int32Array = new Int32Array(0);
  kind: Int32Array = new Int32Array(0);
  threadId: Int32Array = new Int32Array(0);
  /** See `stepKey`. */
  step: Int32Array = new Int32Array(0);
  /** A hash of its grid, or for the first kernel of a graph a number that no hash is. */
  shape: Int32Array = new Int32Array(0);
  /** Which of its graph's kernels it is, from 0. It is 0 too outside a graph. */
  node: Int32Array = new Int32Array(0);
  readonly columns: WorkColumns;

  constructor(private readonly arena: Arena) {
    this.columns = WorkColumns.make(arena);
  }

  /** Makes room for `more` rows after the last. */
  reserve(more: number): void {
    if (this.count + more <= this.kind.length) return;
    // Room that is never used costs nothing, where each block that is left behind has been touched.
    const length = (this.count < MANY_ROWS ? 6 : 1.5) * this.count + more;
    for (const name of COLUMNS)
      this.columns[name] = this[name] = this.arena.atLeast(this[name], length) as never;
  }

  /** Sets a column's rows from `first` on to the `values` at `indices`. */
  gather<T extends Column>(name: T, first: number, values: Work[T], indices: Int32Array): void {
    const into = this[name].subarray(first);
    if (into instanceof Int32Array)
      gatherInts(this.arena, values as Int32Array, indices, into, indices.length);
    else gatherFloats(this.arena, values as Float64Array, indices, into, indices.length);
  }

  /** Gives up its rows, which last until more are added. */
  takeSubtotal(): WorkSubtotal {
    const views = COLUMNS.map((name) => [name, this[name].subarray(0, this.count)]);
    this.count = 0;
    return Object.fromEntries(views) as WorkSubtotal;
  }

  merge(subtotal: WorkSubtotal, { kernels, queues }: Renumbering): void {
    const first = this.count;
    this.reserve(subtotal.kind.length);
    this.count += subtotal.kind.length;
    for (const name of COLUMNS) copyBytes(subtotal[name], this[name].subarray(first));
    this.gather('kernel', first, kernels, this.kernel.subarray(first, this.count));
    this.gather('queue', first, queues, this.queue.subarray(first, this.count));
  }

  /** Keeps only the rows in `early`, which rise, and then all rows from `from` on. */
  keep(early: Int32Array, from: number): void {
    for (const name of COLUMNS) {
      const { byteOffset: at, BYTES_PER_ELEMENT: size } = this[name];
      this.gather(name, 0, this[name], early);
      moveBytes(this.arena, at + early.length * size, at + from * size, (this.count - from) * size);
    }
    this.count += early.length - from;
  }
}
