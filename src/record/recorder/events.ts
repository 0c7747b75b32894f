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
  function?: ExecutableFunction | undefined;
  /** An id from `registerCommandBuffer`, or the runtime's own. */
  commandBuffer?: Uint64 | undefined;
  commandIndex?: number | undefined;
}

interface Work extends DispatchTarget {
  submissionId?: Uint64 | undefined;
  /** An id from `beginRange`. */
  range?: number | undefined;
  /** The caller's own, such as a request id. */
  correlationId?: Uint64 | undefined;
  workgroupCount?: Triple | undefined;
  workgroupSize?: Triple | undefined;
  flags?: number | undefined;
}

interface Submission {
  type: OperationType;
  submissionId?: Uint64 | undefined;
  commandBuffer?: Uint64 | undefined;
  allocationId?: Uint64 | undefined;
  payloadLength?: Uint64 | undefined;
  operationCount?: number | undefined;
  flags?: number | undefined;
}

/** A submission to the recorder's queue. */
export interface QueueEventFields extends Submission {
  /** Now, by default. */
  hostTimeNs?: Uint64 | undefined;
  readyHostTimeNs?: Uint64 | undefined;
  dependencyStrategy?: records.DependencyStrategy | undefined;
  waitCount?: number | undefined;
  signalCount?: number | undefined;
  barrierCount?: number | undefined;
}

/** A submission's span on the device. */
export interface DeviceQueueEventFields extends Submission {
  startTick: Uint64;
  endTick: Uint64;
}

export interface MemoryEventFields {
  type: MemoryEventType;
  allocationId?: Uint64 | undefined;
  length?: Uint64 | undefined;
  /** Now, by default. */
  hostTimeNs?: Uint64 | undefined;
  poolId?: Uint64 | undefined;
  backingId?: Uint64 | undefined;
  submissionId?: Uint64 | undefined;
  offset?: Uint64 | undefined;
  alignment?: Uint64 | undefined;
  memoryType?: Uint64 | undefined;
  bufferUsage?: Uint64 | undefined;
  /** A pool's own result code. Absent by default. */
  result?: number | undefined;
  frontierEntryCount?: number | undefined;
  poolBytesReserved?: Uint64 | undefined;
  poolBytesFree?: Uint64 | undefined;
  poolBytesCommitted?: Uint64 | undefined;
  poolBudgetLimit?: Uint64 | undefined;
  poolReservationCount?: number | undefined;
  poolSlabCount?: number | undefined;
  flags?: number | undefined;
}

/** A function that ran on the host. */
export interface HostExecutionFields extends Work {
  startNs: Uint64;
  /** Now, by default. */
  endNs?: Uint64 | undefined;
  /** `dispatch`, by default. */
  type?: OperationType | undefined;
  /** An IREE status number. */
  statusCode?: number | undefined;
  allocationId?: Uint64 | undefined;
  payloadLength?: Uint64 | undefined;
  tileCount?: Uint64 | undefined;
  tileDurationSumNs?: Uint64 | undefined;
  operationCount?: number | undefined;
}

/** A finished dispatch, with ticks that the runtime read itself. */
export interface DispatchFields extends Work {
  startTick: Uint64;
  endTick: Uint64;
  submitTimeNs?: Uint64 | undefined;
  /** Its place among the dispatches of its submission. */
  position?: number | undefined;
  /** In work-items. */
  gridSize?: Triple | undefined;
  groupSegmentBytes?: number | undefined;
  privateSegmentBytes?: number | undefined;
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
  sourceSecondaryId?: Uint64 | undefined;
  targetType: Exclude<records.EndpointType, 'none'>;
  targetId: Uint64;
  targetSecondaryId?: Uint64 | undefined;
}

export interface RangeOptions {
  /** The enclosing range's id. */
  parent?: number | undefined;
  /** The caller's own, such as a request id. */
  correlationId?: Uint64 | undefined;
}
