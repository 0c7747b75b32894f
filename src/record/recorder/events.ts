// What a recorder's methods take. The types of whole events are generated from schemas/records.fbs.
import type * as records from '../../format/generated/records.js';
import type { Uint64 } from '../../options/values.js';

export type * from '../generated/events.js';

export type OperationType = Exclude<records.QueueEventType, 'none'>;
export type MemoryEventType = Exclude<records.MemoryEventType, 'none'>;
export type Triple = readonly [x: number, y: number, z: number];

/** From `registerExecutable`. It is plain data, so it can be posted to a worker. */
export interface ExecutableFunction {
  readonly name: string;
  readonly executableId: number;
  readonly ordinal: number;
}

/** What the capture filter selects by, besides the recorder's device and queue. */
export interface DispatchTarget {
  function?: ExecutableFunction | undefined;
  /** An id from `registerCommandBuffer`, or the runtime's own. */
  commandBuffer?: Uint64 | undefined;
  commandIndex?: number | undefined;
}

export interface RangeOptions {
  /** The enclosing range's id. */
  parent?: number | undefined;
  /** The caller's own, such as a request id. */
  correlationId?: Uint64 | undefined;
  /** It is one turn of the program's main loop, such as a token or a training step. */
  step?: boolean | undefined;
}
