import { wrongValue } from '../../options/values.js';
import { Resource, type GpuContext } from './context.js';
import { checkLaunch, type Launch } from './launch.js';

/** A fixed number of the runtime's timing events, known by index. */
export class EventSet extends Resource {
  readonly handles: bigint[] = [];

  constructor(context: GpuContext, count: number) {
    super(context, 'set of events');
    while (this.handles.length < count) this.handles.push(context.runtime.createEvent(context.gpu));
  }

  record(index: number, stream: Stream): void {
    this.context.runtime.recordEvent(this.use(), stream.handle, this.handles[index]);
  }

  /** Undefined until both are complete. */
  elapsedNs(from: number, to: number): number | undefined {
    return this.context.runtime.elapsedNs(this.use(), this.handles[from], this.handles[to]);
  }

  protected release(): void {
    for (const event of this.handles) this.context.runtime.destroyEvent(this.context.gpu, event);
  }
}

export class Stream extends Resource {
  /** @internal */
  constructor(
    context: GpuContext,
    /** @internal */
    readonly handle: bigint,
  ) {
    super(context, 'stream');
  }

  launch(launch: Launch): void {
    this.launchBetween(launch, 0n, 0n);
  }

  /**
   * On HIP, the events take the dispatch's own timestamps.
   * @internal
   */
  launchBetween(launch: Launch, start: bigint, stop: bigint): void {
    const gpu = this.use();
    checkLaunch('launch: its argument', launch, this.context);
    launch.submit((packed) => this.context.runtime.launch(gpu, this.handle, packed, start, stop));
  }

  /** Blocks the thread until the stream's work is done. */
  synchronize(): void {
    this.context.runtime.synchronize(this.use(), this.handle);
  }

  protected release(): void {
    if (this.handle) this.context.runtime.destroyStream(this.context.gpu, this.handle);
  }
}

/** Throws unless `stream` is an open stream of the GPU of `context`. */
export function checkStream(name: string, stream: unknown, context: GpuContext): void {
  if (!(stream instanceof Stream)) throw wrongValue(name, 'a stream', stream);
  stream.use(context);
}
