// Parses one event of a PyTorch trace into fields that are reused, and makes no object or string
// for it. test/bench/import.js protects this.
import { DIRECTION_OF_KIND, directionIn } from '../call-kinds.js';
import { Texts } from '../texts.js';
import type { Trace } from '../trace.js';
import { Byte, type JsonScanner } from './scanner.js';

export const enum Category {
  Other,
  Kernel,
  Copy,
  Fill,
  Call,
  Operator,
  Annotation,
  PythonFunction,
}

/** The fields that are numbers. Each is NaN if the event lacks it. */
export const enum Field {
  Pid,
  Tid,
  Device,
  Stream,
  Queue,
  Correlation,
  ExternalId,
  Bytes,
  SharedMemory,
  Rank,
  RawPid,
  HostPid,
  UserRange,
  Address,
  DeviceType,
  TotalAllocated,
  TotalReserved,
  COUNT,
}

const enum Key {
  Phase = Field.COUNT,
  Category,
  Name,
  Start,
  Duration,
  Args,
  Grid,
  Block,
  Kind,
  Dims,
  Unknown,
}

/** A table that is looked up by a string's bytes. */
function lookup<T>(entries: Record<string, T>, otherwise: T): (json: JsonScanner) => T {
  const texts = new Texts();
  for (const key of Object.keys(entries)) texts.id(key);
  const values = [otherwise, ...Object.values(entries)];
  return (json) => values[json.lookUp(texts)];
}

// The second spellings are those of PyTorch 1.
const categoryOf = lookup<Category>(
  {
    kernel: Category.Kernel,
    Kernel: Category.Kernel,
    gpu_memcpy: Category.Copy,
    Memcpy: Category.Copy,
    gpu_memset: Category.Fill,
    Memset: Category.Fill,
    cuda_runtime: Category.Call,
    Runtime: Category.Call,
    cuda_driver: Category.Call,
    cpu_op: Category.Operator,
    Operator: Category.Operator,
    user_annotation: Category.Annotation,
    python_function: Category.PythonFunction,
  },
  Category.Other,
);

const eventKeyOf = lookup<number>(
  {
    ph: Key.Phase,
    cat: Key.Category,
    name: Key.Name,
    pid: Field.Pid,
    tid: Field.Tid,
    ts: Key.Start,
    dur: Key.Duration,
    args: Key.Args,
  },
  Key.Unknown,
);

const argumentKeyOf = lookup<number>(
  {
    device: Field.Device,
    'Device Id': Field.Device,
    stream: Field.Stream,
    hsa_queue: Field.Queue,
    correlation: Field.Correlation,
    'External id': Field.ExternalId,
    'external id': Field.ExternalId,
    bytes: Field.Bytes,
    Bytes: Field.Bytes,
    size: Field.Bytes,
    'shared memory': Field.SharedMemory,
    Addr: Field.Address,
    'Device Type': Field.DeviceType,
    'Total Allocated': Field.TotalAllocated,
    'Total Reserved': Field.TotalReserved,
    grid: Key.Grid,
    block: Key.Block,
    kind: Key.Kind,
    'Input Dims': Key.Dims,
    'Input dims': Key.Dims,
    name: Key.Name,
    // TraceLens adds these two when it merges ranks, and our own export the next two.
    rank: Field.Rank,
    pid_raw: Field.RawPid,
    'Host pid': Field.HostPid,
    'User range': Field.UserRange,
  },
  Key.Unknown,
);

/** Where a value lies in the scanner's window. Empty if the event lacks it. */
class Span {
  from = 0;
  to = 0;
}

export class PytorchEvent {
  readonly numbers = new Float64Array(Field.COUNT);
  /** The letter's code. */
  phase = 0;
  category = Category.Other;
  /** `ts`, in two parts that are each exact. */
  startUs = NaN;
  startExtraNs = 0;
  durationNs = NaN;
  grid = 0;
  block = 0;
  readonly name = new Span();
  private nameHasEscapes = false;
  private readonly nameArgument = new Span();
  private readonly kind = new Span();
  private readonly dims = new Span();
  private compacted = new Uint8Array(0);

  constructor(
    private readonly json: JsonScanner,
    private readonly trace: Trace,
  ) {}

  /** Reads the next event. Its texts last until the scanner reads on. */
  read(): void {
    const { json } = this;
    this.numbers.fill(NaN);
    this.phase = this.grid = this.block = 0;
    this.category = Category.Other;
    this.startUs = this.durationNs = NaN;
    for (const span of [this.name, this.nameArgument, this.kind, this.dims]) span.to = span.from;
    for (json.enter(Byte.OpenObject); json.key();) {
      const key: Key = eventKeyOf(json);
      const first: Byte = json.bytes[json.at];
      if (key === Key.Start) {
        this.startUs = json.number();
        this.startExtraNs = json.thousandths;
      } else if (key === Key.Duration) this.durationNs = json.number() * 1000 + json.thousandths;
      else if (key < Key.Phase) this.numbers[key] = this.readId(first);
      else if (key === Key.Args && first === Byte.OpenObject) this.readArguments();
      else if (first !== Byte.Quote) json.skip();
      else {
        json.string();
        if (key === Key.Phase) this.phase = json.bytes[json.from];
        else if (key === Key.Category) this.category = categoryOf(json);
        else if (key === Key.Name) {
          this.name.from = json.from;
          this.name.to = json.to;
          this.nameHasEscapes = json.hasEscapes;
        }
      }
    }
  }

  nameId(): number {
    const { texts } = this.trace;
    if (this.nameHasEscapes) return texts.id(this.nameText());
    return texts.idOfBytes(this.json.bytes, this.name.from, this.name.to);
  }

  nameText(): string {
    return this.json.text(this.name.from, this.name.to);
  }

  /** `args.name`, which metadata has. */
  nameArgumentText(): string {
    const { from, to } = this.nameArgument;
    return to - from > 2 ? this.json.text(from + 1, to - 1) : '';
  }

  /** A `COPY_DIRECTION`. A call gives `kind` as a number, and a copy as letters. */
  direction(): number {
    const kind = this.json.text(this.kind.from, this.kind.to);
    if (this.category !== Category.Call) return directionIn(kind) || directionIn(this.nameText());
    return kind ? (DIRECTION_OF_KIND[parseInt(kind.replace('"', ''))] ?? 0) : 0;
  }

  /** The text id of its input shapes, as JSON with no spaces. */
  shapesId(): number {
    const { bytes } = this.json;
    const { from, to } = this.dims;
    if (to - from > this.compacted.length) this.compacted = new Uint8Array(2 * (to - from));
    const { compacted } = this;
    let length = 0;
    for (let i = from; i < to; i++) if (bytes[i] > +Byte.Space) compacted[length++] = bytes[i];
    return this.trace.texts.idOfBytes(compacted, 0, length);
  }

  /** A pid or a tid, which may be text such as `stream 7`. Text with no number gets one of its own. */
  private readId(first: Byte): number {
    if (first !== Byte.Quote) return this.json.number();
    this.json.string();
    const text = this.json.text();
    return Number(/^\D*(\d+)/.exec(text)?.[1] ?? 2 ** 30 + this.trace.texts.id(text));
  }

  private readArguments(): void {
    const { json } = this;
    for (json.at++; json.key();) {
      const key: Key = argumentKeyOf(json);
      if (key === Key.Unknown) json.skip();
      else if (key < Key.Phase) this.numbers[key] = json.number();
      else if (key === Key.Grid) this.grid = this.readSize();
      else if (key === Key.Block) this.block = this.readSize();
      else {
        const span =
          key === Key.Dims ? this.dims : key === Key.Kind ? this.kind : this.nameArgument;
        span.from = json.at;
        json.skip();
        span.to = json.at;
      }
    }
  }

  private readSize(): number {
    const { json } = this;
    if (json.peek() !== Byte.OpenArray) {
      json.skip();
      return 0;
    }
    const size = [];
    for (json.at++; !json.leave(Byte.CloseArray);) size.push(json.number());
    return this.trace.size(size[0], size[1], size[2]);
  }
}
