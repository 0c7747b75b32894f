// What devices did, as columns: kernels and copies that wait to be put in order of time.

export const enum WorkKind {
  Compute,
  /** A collective, or a send or receive between ranks. */
  Communication,
  /** A copy or fill that the runtime makes with a kernel. It keeps the device busy. */
  CopyKernel,
  /** A copy that is no kernel. */
  Copy,
}

/** RCCL's kernels, MSCCL's, and the all-reduces that vLLM and SGLang bring themselves. */
const COMMUNICATION = /(nccl|rccl|msccl)\w*kernel|mscclpp|cross_device_reduce|quickreduce/i;

export function kindOfKernel(symbol: string): WorkKind {
  if (/^__amd_rocclr_(copy|fill)/.test(symbol)) return WorkKind.CopyKernel;
  return COMMUNICATION.test(symbol) ? WorkKind.Communication : WorkKind.Compute;
}

/** The `shape` of the first kernel of a graph. Other shapes are not negative. */
export const GRAPH_START = -1;

const TIMES = ['startNs', 'endNs', 'submitNs'] as const;
const NUMBERS = ['kind', 'kernel', 'queue', 'threadId', 'step', 'shape', 'node'] as const;
const COLUMNS = [...TIMES, ...NUMBERS];

export class Work {
  count = 0;
  /** As in `Spans`. */
  startNs = new Float64Array(0);
  endNs = new Float64Array(0);
  submitNs = new Float64Array(0);
  kernel = new Int32Array(0);
  queue = new Int32Array(0);
  kind = new Int32Array(0);
  threadId = new Int32Array(0);
  /** See `stepKey`. */
  step = new Int32Array(0);
  /** A hash of its grid. */
  shape = new Int32Array(0);
  /** Which of its graph's kernels it is, from 0. It is 0 too outside a graph. */
  node = new Int32Array(0);

  /** Makes room for `more` rows after the last. */
  reserve(more: number): void {
    if (this.count + more <= this.kind.length) return;
    const length = Math.ceil(1.5 * (this.count + more));
    const { ...old } = this;
    for (const column of TIMES) (this[column] = new Float64Array(length)).set(old[column]);
    for (const column of NUMBERS) (this[column] = new Int32Array(length)).set(old[column]);
  }

  append(other: Work): void {
    this.reserve(other.count);
    for (const column of COLUMNS)
      this[column].set(other[column].subarray(0, other.count), this.count);
    this.count += other.count;
  }

  /** Keeps only the rows in `early`, which rise, and then all rows from `from` on. */
  keep(early: readonly number[], from: number): void {
    for (const column of COLUMNS) {
      const values = this[column];
      early.forEach((row, at) => (values[at] = values[row]));
      values.copyWithin(early.length, from, this.count);
    }
    this.count += early.length - from;
  }
}
