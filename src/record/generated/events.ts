// Generated from schemas/ by `npm run generate`. Do not edit.
import type { Uint64 } from '../../options/values.js';
import type { ExecutableFunction, Triple } from '../recorder/events.js';

/** What `recorder.queueEvent` takes. */
export interface QueueEventFields {
  /** Now, by default. */
  hostTimeNs?: Uint64 | undefined;
  type: 'barrier' | 'dispatch' | 'execute' | 'copy' | 'fill' | 'update' | 'read' | 'write' | 'alloca' | 'dealloca' | 'host-call';
  flags?: number | undefined;
  submissionId?: Uint64 | undefined;
  /** An id from `registerCommandBuffer`, or the runtime's own. */
  commandBuffer?: Uint64 | undefined;
  allocationId?: Uint64 | undefined;
  payloadLength?: Uint64 | undefined;
  readyHostTimeNs?: Uint64 | undefined;
  dependencyStrategy?: 'none' | 'inline' | 'device-barrier' | 'software-defer' | undefined;
  waitCount?: number | undefined;
  signalCount?: number | undefined;
  barrierCount?: number | undefined;
  operationCount?: number | undefined;
}

/** What `recorder.memoryEvent` takes. */
export interface MemoryEventFields {
  /** Now, by default. */
  hostTimeNs?: Uint64 | undefined;
  type: 'slab-acquire' | 'slab-release' | 'pool-reserve' | 'pool-materialize' | 'pool-release' | 'pool-wait' | 'queue-alloca' | 'queue-dealloca' | 'buffer-allocate' | 'buffer-free' | 'buffer-import' | 'buffer-unimport';
  flags?: number | undefined;
  allocationId?: Uint64 | undefined;
  poolId?: Uint64 | undefined;
  backingId?: Uint64 | undefined;
  submissionId?: Uint64 | undefined;
  memoryType?: Uint64 | undefined;
  bufferUsage?: Uint64 | undefined;
  offset?: Uint64 | undefined;
  length?: Uint64 | undefined;
  alignment?: Uint64 | undefined;
  poolBytesReserved?: Uint64 | undefined;
  poolBytesFree?: Uint64 | undefined;
  poolBytesCommitted?: Uint64 | undefined;
  poolBudgetLimit?: Uint64 | undefined;
  poolReservationCount?: number | undefined;
  poolSlabCount?: number | undefined;
  /** A pool's own result code. */
  result?: number | undefined;
  frontierEntryCount?: number | undefined;
}

/** What `recorder.hostExecution` takes. */
export interface HostExecutionFields {
  startNs: Uint64;
  /** Now, by default. */
  endNs?: Uint64 | undefined;
  function?: ExecutableFunction | undefined;
  /** `dispatch`, by default. */
  type?: 'barrier' | 'dispatch' | 'execute' | 'copy' | 'fill' | 'update' | 'read' | 'write' | 'alloca' | 'dealloca' | 'host-call' | undefined;
  submissionId?: Uint64 | undefined;
  /** An id from `registerCommandBuffer`, or the runtime's own. */
  commandBuffer?: Uint64 | undefined;
  allocationId?: Uint64 | undefined;
  /** An id from `beginRange`. */
  range?: number | undefined;
  /** The program's own, such as a request id. */
  correlationId?: Uint64 | undefined;
  payloadLength?: Uint64 | undefined;
  tileCount?: Uint64 | undefined;
  tileDurationSumNs?: Uint64 | undefined;
  flags?: number | undefined;
  /** An IREE status number. `0`, by default. */
  statusCode?: number | undefined;
  commandIndex?: number | undefined;
  workgroupCount?: Triple | undefined;
  workgroupSize?: Triple | undefined;
  operationCount?: number | undefined;
}

/** What `recorder.dispatch` takes. */
export interface DispatchFields {
  startTick: Uint64;
  endTick: Uint64;
  function?: ExecutableFunction | undefined;
  /** When the host submitted it; 0 if unknown. */
  submitTimeNs?: Uint64 | undefined;
  submissionId?: Uint64 | undefined;
  /** An id from `registerCommandBuffer`, or the runtime's own. */
  commandBuffer?: Uint64 | undefined;
  /** An id from `beginRange`. */
  range?: number | undefined;
  /** The program's own, such as a request id or the id that its framework gave to the range. */
  correlationId?: Uint64 | undefined;
  flags?: number | undefined;
  commandIndex?: number | undefined;
  /** Its place among the dispatches of its submission, from 0. */
  position?: number | undefined;
  workgroupCount?: Triple | undefined;
  workgroupSize?: Triple | undefined;
  /** In work-items, where the producer knows it. It need not be a whole number of workgroups. */
  gridSize?: Triple | undefined;
  groupSegmentBytes?: number | undefined;
  privateSegmentBytes?: number | undefined;
  /** The call that launched it. */
  callId?: Uint64 | undefined;
  /** 0 if unknown, and otherwise 1 more than the number of the runtime's stream. */
  streamKey?: number | undefined;
  /** The graph that it is a node of, numbered from 1 in its process; 0 if there is none. */
  graph?: number | undefined;
  /** Which of that graph's kernels it is, from 0. It is the same in every launch of the graph. */
  graphNode?: number | undefined;
  /** Set if the runtime ran this kernel to make a copy. */
  direction?: 'none' | 'host-to-device' | 'device-to-host' | 'device-to-device' | 'peer' | 'host-to-host' | 'unknown' | undefined;
}

/** What `recorder.deviceQueueEvent` takes. */
export interface DeviceQueueEventFields {
  startTick: Uint64;
  endTick: Uint64;
  type: 'barrier' | 'dispatch' | 'execute' | 'copy' | 'fill' | 'update' | 'read' | 'write' | 'alloca' | 'dealloca' | 'host-call';
  flags?: number | undefined;
  submissionId?: Uint64 | undefined;
  /** An id from `registerCommandBuffer`, or the runtime's own. */
  commandBuffer?: Uint64 | undefined;
  allocationId?: Uint64 | undefined;
  payloadLength?: Uint64 | undefined;
  operationCount?: number | undefined;
  /** These three are as in a DispatchEvent. */
  callId?: Uint64 | undefined;
  streamKey?: number | undefined;
  direction?: 'none' | 'host-to-device' | 'device-to-host' | 'device-to-device' | 'peer' | 'host-to-host' | 'unknown' | undefined;
}

/** What `recorder.relationship` takes. */
export interface RelationshipFields {
  sourceId: Uint64;
  sourceSecondaryId?: Uint64 | undefined;
  targetId: Uint64;
  targetSecondaryId?: Uint64 | undefined;
  type: 'queue-submission-dispatch' | 'queue-submission-queue-device-event' | 'queue-event-host-execution-event' | 'queue-submission-host-execution-event';
  sourceType: 'queue-submission' | 'queue-event' | 'dispatch-event' | 'command-operation' | 'memory-event' | 'artifact' | 'queue-device-event' | 'host-execution-event';
  targetType: 'queue-submission' | 'queue-event' | 'dispatch-event' | 'command-operation' | 'memory-event' | 'artifact' | 'queue-device-event' | 'host-execution-event';
}

/** What `recorder.clockSample` takes. */
export interface ClockSampleFields {
  deviceTick: Uint64;
  hostTimeBeginNs: Uint64;
  hostTimeEndNs: Uint64;
}

/** What `recorder.call` takes. */
export interface CallFields {
  startNs: Uint64;
  /** Now, by default. */
  endNs?: Uint64 | undefined;
  /** An id from `beginRange`. */
  range?: number | undefined;
  /** What it copied, filled or allocated; 0 if unknown. */
  bytes?: Uint64 | undefined;
  /** The function's, such as `submit`. */
  name: string;
  kind?: 'other' | 'launch' | 'wait' | 'copy' | 'allocate' | 'free' | 'load' | undefined;
  /** 1: it waited for the device; 2: it loaded code; 4: a kernel made its copy; 8: the CPU did. */
  flags?: number | undefined;
  /** The runtime's own code, where 0 is success. */
  result?: number | undefined;
  /** 0 if unknown, and otherwise 1 more than the number of the runtime's stream. */
  streamKey?: number | undefined;
  direction?: 'none' | 'host-to-device' | 'device-to-host' | 'device-to-device' | 'peer' | 'host-to-host' | 'unknown' | undefined;
}
