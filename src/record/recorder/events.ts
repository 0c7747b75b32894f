// What a recorder's methods take. Times are on the host clock, as `process.hrtime.bigint()` gives
// it. `flags` are IREE's bits. A field that is left out is zero.
import type * as records from '../../format/generated/records.js';
import type { Uint64 } from '../../options/values.js';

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
  function?: ExecutableFunction;
  /** An id from `registerCommandBuffer`, or the runtime's own. */
  commandBuffer?: Uint64;
  commandIndex?: number;
}

interface Work extends DispatchTarget {
  submissionId?: Uint64;
  /** An id from `beginRange`. */
  range?: number;
  /** The caller's own, such as a request id. */
  correlationId?: Uint64;
  workgroupCount?: Triple;
  workgroupSize?: Triple;
  flags?: number;
}

interface Submission {
  type: OperationType;
  submissionId?: Uint64;
  commandBuffer?: Uint64;
  allocationId?: Uint64;
  payloadLength?: Uint64;
  operationCount?: number;
  flags?: number;
}

/** A submission to the recorder's queue. */
export interface QueueEventFields extends Submission {
  /** Now, by default. */
  hostTimeNs?: Uint64;
  readyHostTimeNs?: Uint64;
  dependencyStrategy?: records.DependencyStrategy;
  waitCount?: number;
  signalCount?: number;
  barrierCount?: number;
}

/** A submission's span on the device. */
export interface DeviceQueueEventFields extends Submission {
  startTick: Uint64;
  endTick: Uint64;
}

export interface MemoryEventFields {
  type: MemoryEventType;
  allocationId?: Uint64;
  length?: Uint64;
  /** Now, by default. */
  hostTimeNs?: Uint64;
  poolId?: Uint64;
  backingId?: Uint64;
  submissionId?: Uint64;
  offset?: Uint64;
  alignment?: Uint64;
  memoryType?: Uint64;
  bufferUsage?: Uint64;
  /** A pool's own result code. Absent by default. */
  result?: number;
  frontierEntryCount?: number;
  poolBytesReserved?: Uint64;
  poolBytesFree?: Uint64;
  poolBytesCommitted?: Uint64;
  poolBudgetLimit?: Uint64;
  poolReservationCount?: number;
  poolSlabCount?: number;
  flags?: number;
}

/** A function that ran on the host. */
export interface HostExecutionFields extends Work {
  startNs: Uint64;
  /** Now, by default. */
  endNs?: Uint64;
  /** `dispatch`, by default. */
  type?: OperationType;
  /** An IREE status number. */
  statusCode?: number;
  allocationId?: Uint64;
  payloadLength?: Uint64;
  tileCount?: Uint64;
  tileDurationSumNs?: Uint64;
  operationCount?: number;
}

/** A finished dispatch, with ticks that the runtime read itself. */
export interface DispatchFields extends Work {
  startTick: Uint64;
  endTick: Uint64;
  submitTimeNs?: Uint64;
  /** Its place among the dispatches of its submission. */
  position?: number;
  /** In work-items. */
  gridSize?: Triple;
  groupSegmentBytes?: number;
  privateSegmentBytes?: number;
}

/** The recorder's device's tick, read between two host times. */
export interface ClockSampleFields {
  deviceTick: Uint64;
  hostTimeBeginNs: Uint64;
  hostTimeEndNs: Uint64;
}

export interface RelationshipFields {
  type: Exclude<records.RelationshipType, 'none'>;
  sourceType: Exclude<records.EndpointType, 'none'>;
  sourceId: Uint64;
  sourceSecondaryId?: Uint64;
  targetType: Exclude<records.EndpointType, 'none'>;
  targetId: Uint64;
  targetSecondaryId?: Uint64;
}

export interface RangeOptions {
  /** The enclosing range's id. */
  parent?: number;
  /** The caller's own, such as a request id. */
  correlationId?: Uint64;
}
