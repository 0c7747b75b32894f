// Generated from schemas/ by `npm run generate`. Do not edit.
import * as put from '../recorder/fields.js';
import type { RingWriter } from '../recorder/ring-writer.js';
import type * as events from './events.js';

const { hrtime } = process;

/** One thread's writers, by the method that uses each. */
export const ringsByMethod = (open: (method: string, type: number, slotWords: number) => RingWriter) => ({
  queueEvent: open('queueEvent', 17, 26),
  memoryEvent: open('memoryEvent', 18, 40),
  hostExecution: open('hostExecution', 19, 42),
  dispatch: open('dispatch', 21, 44),
  deviceQueueEvent: open('deviceQueueEvent', 22, 26),
  relationship: open('relationship', 23, 18),
  clockSample: open('clockSample', 24, 16),
  call: open('call', 38, 20),
});

function putQueueEventType(ring: RingWriter, at: number, name: string, value: unknown): void {
  switch (value) {
    case 'barrier': ring.words[at] = 1; return;
    case 'dispatch': ring.words[at] = 2; return;
    case 'execute': ring.words[at] = 3; return;
    case 'copy': ring.words[at] = 4; return;
    case 'fill': ring.words[at] = 5; return;
    case 'update': ring.words[at] = 6; return;
    case 'read': ring.words[at] = 7; return;
    case 'write': ring.words[at] = 8; return;
    case 'alloca': ring.words[at] = 9; return;
    case 'dealloca': ring.words[at] = 10; return;
    case 'host-call': ring.words[at] = 11; return;
  }
  throw put.wrongChoice(ring, name, ['barrier', 'dispatch', 'execute', 'copy', 'fill', 'update', 'read', 'write', 'alloca', 'dealloca', 'host-call'], value);
}

function putDependencyStrategyOrNone(ring: RingWriter, at: number, name: string, value: unknown): void {
  switch (value) {
    case 'none': ring.words[at] = 0; return;
    case 'inline': ring.words[at] = 1; return;
    case 'device-barrier': ring.words[at] = 2; return;
    case 'software-defer': ring.words[at] = 3; return;
  }
  throw put.wrongChoice(ring, name, ['none', 'inline', 'device-barrier', 'software-defer'], value);
}

function putMemoryEventType(ring: RingWriter, at: number, name: string, value: unknown): void {
  switch (value) {
    case 'slab-acquire': ring.words[at] = 1; return;
    case 'slab-release': ring.words[at] = 2; return;
    case 'pool-reserve': ring.words[at] = 3; return;
    case 'pool-materialize': ring.words[at] = 4; return;
    case 'pool-release': ring.words[at] = 5; return;
    case 'pool-wait': ring.words[at] = 6; return;
    case 'queue-alloca': ring.words[at] = 7; return;
    case 'queue-dealloca': ring.words[at] = 8; return;
    case 'buffer-allocate': ring.words[at] = 9; return;
    case 'buffer-free': ring.words[at] = 10; return;
    case 'buffer-import': ring.words[at] = 11; return;
    case 'buffer-unimport': ring.words[at] = 12; return;
  }
  throw put.wrongChoice(ring, name, ['slab-acquire', 'slab-release', 'pool-reserve', 'pool-materialize', 'pool-release', 'pool-wait', 'queue-alloca', 'queue-dealloca', 'buffer-allocate', 'buffer-free', 'buffer-import', 'buffer-unimport'], value);
}

function putCopyDirectionOrNone(ring: RingWriter, at: number, name: string, value: unknown): void {
  switch (value) {
    case 'none': ring.words[at] = 0; return;
    case 'host-to-device': ring.words[at] = 1; return;
    case 'device-to-host': ring.words[at] = 2; return;
    case 'device-to-device': ring.words[at] = 3; return;
    case 'peer': ring.words[at] = 4; return;
    case 'host-to-host': ring.words[at] = 5; return;
    case 'unknown': ring.words[at] = 6; return;
  }
  throw put.wrongChoice(ring, name, ['none', 'host-to-device', 'device-to-host', 'device-to-device', 'peer', 'host-to-host', 'unknown'], value);
}

function putRelationshipType(ring: RingWriter, at: number, name: string, value: unknown): void {
  switch (value) {
    case 'queue-submission-dispatch': ring.words[at] = 1; return;
    case 'queue-submission-queue-device-event': ring.words[at] = 2; return;
    case 'queue-event-host-execution-event': ring.words[at] = 3; return;
    case 'queue-submission-host-execution-event': ring.words[at] = 4; return;
  }
  throw put.wrongChoice(ring, name, ['queue-submission-dispatch', 'queue-submission-queue-device-event', 'queue-event-host-execution-event', 'queue-submission-host-execution-event'], value);
}

function putEndpointType(ring: RingWriter, at: number, name: string, value: unknown): void {
  switch (value) {
    case 'queue-submission': ring.words[at] = 1; return;
    case 'queue-event': ring.words[at] = 2; return;
    case 'dispatch-event': ring.words[at] = 3; return;
    case 'command-operation': ring.words[at] = 4; return;
    case 'memory-event': ring.words[at] = 5; return;
    case 'artifact': ring.words[at] = 6; return;
    case 'queue-device-event': ring.words[at] = 7; return;
    case 'host-execution-event': ring.words[at] = 8; return;
  }
  throw put.wrongChoice(ring, name, ['queue-submission', 'queue-event', 'dispatch-event', 'command-operation', 'memory-event', 'artifact', 'queue-device-event', 'host-execution-event'], value);
}

function putCallKind(ring: RingWriter, at: number, name: string, value: unknown): void {
  switch (value) {
    case 'other': ring.words[at] = 0; return;
    case 'launch': ring.words[at] = 1; return;
    case 'wait': ring.words[at] = 2; return;
    case 'copy': ring.words[at] = 3; return;
    case 'allocate': ring.words[at] = 4; return;
    case 'free': ring.words[at] = 5; return;
    case 'load': ring.words[at] = 6; return;
  }
  throw put.wrongChoice(ring, name, ['other', 'launch', 'wait', 'copy', 'allocate', 'free', 'load'], value);
}

export function checkQueueEvent(event: events.QueueEventFields): void {
  put.checkObject('queueEvent', event);
  for (const name in event) {
    switch (name) {
      case 'hostTimeNs': case 'type': case 'flags': case 'submissionId': case 'commandBuffer': case 'allocationId': case 'payloadLength': case 'readyHostTimeNs': case 'dependencyStrategy': case 'waitCount': case 'signalCount': case 'barrierCount': case 'operationCount': continue;
    }
    throw put.unknownField('queueEvent', event, name, ['hostTimeNs', 'type', 'flags', 'submissionId', 'commandBuffer', 'allocationId', 'payloadLength', 'readyHostTimeNs', 'dependencyStrategy', 'waitCount', 'signalCount', 'barrierCount', 'operationCount']);
  }
}

export function writeQueueEvent(ring: RingWriter, place: put.Place, event: events.QueueEventFields): number {
  const $hostTimeNs = event.hostTimeNs;
  const $type = event.type;
  const $flags = event.flags;
  const $submissionId = event.submissionId;
  const $commandBuffer = event.commandBuffer;
  const $allocationId = event.allocationId;
  const $payloadLength = event.payloadLength;
  const $readyHostTimeNs = event.readyHostTimeNs;
  const $dependencyStrategy = event.dependencyStrategy;
  const $waitCount = event.waitCount;
  const $signalCount = event.signalCount;
  const $barrierCount = event.barrierCount;
  const $operationCount = event.operationCount;
  const at = ring.claim();
  if (at < 0) return 0;
  const { words, wide, usedFields } = ring;
  putQueueEventType(ring, at + 4, 'type', $type);
  if ($flags !== undefined) { ring.usedFields |= 4; put.uint32(ring, at + 5, 'flags', $flags); }
  else if (usedFields & 4) { words[at + 5] = 0; }
  if ($submissionId !== undefined) { ring.usedFields |= 8; put.uint64(ring, at + 10, 'submissionId', $submissionId); }
  else if (usedFields & 8) { wide[(at >> 1) + 5] = 0n; }
  if ($commandBuffer !== undefined) { ring.usedFields |= 16; put.uint64(ring, at + 12, 'commandBuffer', $commandBuffer); }
  else if (usedFields & 16) { wide[(at >> 1) + 6] = 0n; }
  if ($allocationId !== undefined) { ring.usedFields |= 32; put.uint64(ring, at + 14, 'allocationId', $allocationId); }
  else if (usedFields & 32) { wide[(at >> 1) + 7] = 0n; }
  if ($payloadLength !== undefined) { ring.usedFields |= 64; put.uint64(ring, at + 16, 'payloadLength', $payloadLength); }
  else if (usedFields & 64) { wide[(at >> 1) + 8] = 0n; }
  if ($readyHostTimeNs !== undefined) { ring.usedFields |= 128; put.time(ring, at + 18, 'readyHostTimeNs', $readyHostTimeNs); }
  else if (usedFields & 128) { wide[(at >> 1) + 9] = 0n; }
  if ($dependencyStrategy !== undefined) { ring.usedFields |= 256; putDependencyStrategyOrNone(ring, at + 21, 'dependencyStrategy', $dependencyStrategy); }
  else if (usedFields & 256) { words[at + 21] = 0; }
  if ($waitCount !== undefined) { ring.usedFields |= 512; put.uint32(ring, at + 22, 'waitCount', $waitCount); }
  else if (usedFields & 512) { words[at + 22] = 0; }
  if ($signalCount !== undefined) { ring.usedFields |= 1024; put.uint32(ring, at + 23, 'signalCount', $signalCount); }
  else if (usedFields & 1024) { words[at + 23] = 0; }
  if ($barrierCount !== undefined) { ring.usedFields |= 2048; put.uint32(ring, at + 24, 'barrierCount', $barrierCount); }
  else if (usedFields & 2048) { words[at + 24] = 0; }
  if ($operationCount !== undefined) { ring.usedFields |= 4096; put.uint32(ring, at + 25, 'operationCount', $operationCount); }
  else if (usedFields & 4096) { words[at + 25] = 0; }
  words[at + 6] = place.device;
  words[at + 7] = place.queue;
  words[at + 8] = place.queue;
  words[at + 9] = place.device;
  words[at + 20] = ring.threadId;
  if ($hostTimeNs === undefined) { wide[(at >> 1) + 1] = hrtime.bigint(); }
  else put.time(ring, at + 2, 'hostTimeNs', $hostTimeNs);
  return ring.publish(at + 0, 1);
}

export function checkMemoryEvent(event: events.MemoryEventFields): void {
  put.checkObject('memoryEvent', event);
  for (const name in event) {
    switch (name) {
      case 'hostTimeNs': case 'type': case 'flags': case 'allocationId': case 'poolId': case 'backingId': case 'submissionId': case 'memoryType': case 'bufferUsage': case 'offset': case 'length': case 'alignment': case 'poolBytesReserved': case 'poolBytesFree': case 'poolBytesCommitted': case 'poolBudgetLimit': case 'poolReservationCount': case 'poolSlabCount': case 'result': case 'frontierEntryCount': continue;
    }
    throw put.unknownField('memoryEvent', event, name, ['hostTimeNs', 'type', 'flags', 'allocationId', 'poolId', 'backingId', 'submissionId', 'memoryType', 'bufferUsage', 'offset', 'length', 'alignment', 'poolBytesReserved', 'poolBytesFree', 'poolBytesCommitted', 'poolBudgetLimit', 'poolReservationCount', 'poolSlabCount', 'result', 'frontierEntryCount']);
  }
}

export function writeMemoryEvent(ring: RingWriter, place: put.Place, event: events.MemoryEventFields): number {
  const $hostTimeNs = event.hostTimeNs;
  const $type = event.type;
  const $flags = event.flags;
  const $allocationId = event.allocationId;
  const $poolId = event.poolId;
  const $backingId = event.backingId;
  const $submissionId = event.submissionId;
  const $memoryType = event.memoryType;
  const $bufferUsage = event.bufferUsage;
  const $offset = event.offset;
  const $length = event.length;
  const $alignment = event.alignment;
  const $poolBytesReserved = event.poolBytesReserved;
  const $poolBytesFree = event.poolBytesFree;
  const $poolBytesCommitted = event.poolBytesCommitted;
  const $poolBudgetLimit = event.poolBudgetLimit;
  const $poolReservationCount = event.poolReservationCount;
  const $poolSlabCount = event.poolSlabCount;
  const $result = event.result;
  const $frontierEntryCount = event.frontierEntryCount;
  const at = ring.claim();
  if (at < 0) return 0;
  const { words, wide, usedFields } = ring;
  putMemoryEventType(ring, at + 4, 'type', $type);
  if ($flags !== undefined) { ring.usedFields |= 4; put.uint32(ring, at + 5, 'flags', $flags); }
  else if (usedFields & 4) { words[at + 5] = 0; }
  if ($allocationId !== undefined) { ring.usedFields |= 8; put.uint64(ring, at + 8, 'allocationId', $allocationId); }
  else if (usedFields & 8) { wide[(at >> 1) + 4] = 0n; }
  if ($poolId !== undefined) { ring.usedFields |= 16; put.uint64(ring, at + 10, 'poolId', $poolId); }
  else if (usedFields & 16) { wide[(at >> 1) + 5] = 0n; }
  if ($backingId !== undefined) { ring.usedFields |= 32; put.uint64(ring, at + 12, 'backingId', $backingId); }
  else if (usedFields & 32) { wide[(at >> 1) + 6] = 0n; }
  if ($submissionId !== undefined) { ring.usedFields |= 64; put.uint64(ring, at + 14, 'submissionId', $submissionId); }
  else if (usedFields & 64) { wide[(at >> 1) + 7] = 0n; }
  if ($memoryType !== undefined) { ring.usedFields |= 128; put.uint64(ring, at + 16, 'memoryType', $memoryType); }
  else if (usedFields & 128) { wide[(at >> 1) + 8] = 0n; }
  if ($bufferUsage !== undefined) { ring.usedFields |= 256; put.uint64(ring, at + 18, 'bufferUsage', $bufferUsage); }
  else if (usedFields & 256) { wide[(at >> 1) + 9] = 0n; }
  if ($offset !== undefined) { ring.usedFields |= 512; put.uint64(ring, at + 20, 'offset', $offset); }
  else if (usedFields & 512) { wide[(at >> 1) + 10] = 0n; }
  if ($length !== undefined) { ring.usedFields |= 1024; put.uint64(ring, at + 22, 'length', $length); }
  else if (usedFields & 1024) { wide[(at >> 1) + 11] = 0n; }
  if ($alignment !== undefined) { ring.usedFields |= 2048; put.uint64(ring, at + 24, 'alignment', $alignment); }
  else if (usedFields & 2048) { wide[(at >> 1) + 12] = 0n; }
  if ($poolBytesReserved !== undefined) { ring.usedFields |= 4096; put.uint64(ring, at + 26, 'poolBytesReserved', $poolBytesReserved); }
  else if (usedFields & 4096) { wide[(at >> 1) + 13] = 0n; }
  if ($poolBytesFree !== undefined) { ring.usedFields |= 8192; put.uint64(ring, at + 28, 'poolBytesFree', $poolBytesFree); }
  else if (usedFields & 8192) { wide[(at >> 1) + 14] = 0n; }
  if ($poolBytesCommitted !== undefined) { ring.usedFields |= 16384; put.uint64(ring, at + 30, 'poolBytesCommitted', $poolBytesCommitted); }
  else if (usedFields & 16384) { wide[(at >> 1) + 15] = 0n; }
  if ($poolBudgetLimit !== undefined) { ring.usedFields |= 32768; put.uint64(ring, at + 32, 'poolBudgetLimit', $poolBudgetLimit); }
  else if (usedFields & 32768) { wide[(at >> 1) + 16] = 0n; }
  if ($poolReservationCount !== undefined) { ring.usedFields |= 65536; put.uint32(ring, at + 34, 'poolReservationCount', $poolReservationCount); }
  else if (usedFields & 65536) { words[at + 34] = 0; }
  if ($poolSlabCount !== undefined) { ring.usedFields |= 131072; put.uint32(ring, at + 35, 'poolSlabCount', $poolSlabCount); }
  else if (usedFields & 131072) { words[at + 35] = 0; }
  if ($result === undefined) { words[at + 37] = 0xffffffff; }
  else put.uint32(ring, at + 37, 'result', $result);
  if ($frontierEntryCount !== undefined) { ring.usedFields |= 524288; put.uint32(ring, at + 38, 'frontierEntryCount', $frontierEntryCount); }
  else if (usedFields & 524288) { words[at + 38] = 0; }
  words[at + 6] = place.device;
  words[at + 7] = place.queue;
  words[at + 36] = ring.threadId;
  if ($hostTimeNs === undefined) { wide[(at >> 1) + 1] = hrtime.bigint(); }
  else put.time(ring, at + 2, 'hostTimeNs', $hostTimeNs);
  return ring.publish(at + 0, 1);
}

export function checkHostExecution(event: events.HostExecutionFields): void {
  put.checkObject('hostExecution', event);
  for (const name in event) {
    switch (name) {
      case 'startNs': case 'endNs': case 'function': case 'type': case 'submissionId': case 'commandBuffer': case 'allocationId': case 'range': case 'correlationId': case 'payloadLength': case 'tileCount': case 'tileDurationSumNs': case 'flags': case 'statusCode': case 'commandIndex': case 'workgroupCount': case 'workgroupSize': case 'operationCount': continue;
    }
    throw put.unknownField('hostExecution', event, name, ['startNs', 'endNs', 'function', 'type', 'submissionId', 'commandBuffer', 'allocationId', 'range', 'correlationId', 'payloadLength', 'tileCount', 'tileDurationSumNs', 'flags', 'statusCode', 'commandIndex', 'workgroupCount', 'workgroupSize', 'operationCount']);
  }
}

export function writeHostExecution(ring: RingWriter, place: put.Place, event: events.HostExecutionFields): number {
  const $startNs = event.startNs;
  const $endNs = event.endNs;
  const $function = event.function;
  const $type = event.type;
  const $submissionId = event.submissionId;
  const $commandBuffer = event.commandBuffer;
  const $allocationId = event.allocationId;
  const $range = event.range;
  const $correlationId = event.correlationId;
  const $payloadLength = event.payloadLength;
  const $tileCount = event.tileCount;
  const $tileDurationSumNs = event.tileDurationSumNs;
  const $flags = event.flags;
  const $statusCode = event.statusCode;
  const $commandIndex = event.commandIndex;
  const $workgroupCount = event.workgroupCount;
  const $workgroupSize = event.workgroupSize;
  const $operationCount = event.operationCount;
  const at = ring.claim();
  if (at < 0) return 0;
  const { words, wide, usedFields } = ring;
  put.time(ring, at + 2, 'startNs', $startNs);
  put.executableFunction(ring, at + 6, at + 8, $function);
  if ($type === undefined) { words[at + 9] = 2; }
  else putQueueEventType(ring, at + 9, 'type', $type);
  if ($submissionId !== undefined) { ring.usedFields |= 16; put.uint64(ring, at + 14, 'submissionId', $submissionId); }
  else if (usedFields & 16) { wide[(at >> 1) + 7] = 0n; }
  if ($commandBuffer !== undefined) { ring.usedFields |= 32; put.uint64(ring, at + 16, 'commandBuffer', $commandBuffer); }
  else if (usedFields & 32) { wide[(at >> 1) + 8] = 0n; }
  if ($allocationId !== undefined) { ring.usedFields |= 64; put.uint64(ring, at + 18, 'allocationId', $allocationId); }
  else if (usedFields & 64) { wide[(at >> 1) + 9] = 0n; }
  if ($range !== undefined) { ring.usedFields |= 128; put.uint64(ring, at + 20, 'range', $range); }
  else if (usedFields & 128) { wide[(at >> 1) + 10] = 0n; }
  if ($correlationId !== undefined) { ring.usedFields |= 256; put.uint64(ring, at + 22, 'correlationId', $correlationId); }
  else if (usedFields & 256) { wide[(at >> 1) + 11] = 0n; }
  if ($payloadLength !== undefined) { ring.usedFields |= 512; put.uint64(ring, at + 24, 'payloadLength', $payloadLength); }
  else if (usedFields & 512) { wide[(at >> 1) + 12] = 0n; }
  if ($tileCount !== undefined) { ring.usedFields |= 1024; put.uint64(ring, at + 26, 'tileCount', $tileCount); }
  else if (usedFields & 1024) { wide[(at >> 1) + 13] = 0n; }
  if ($tileDurationSumNs !== undefined) { ring.usedFields |= 2048; put.time(ring, at + 28, 'tileDurationSumNs', $tileDurationSumNs); }
  else if (usedFields & 2048) { wide[(at >> 1) + 14] = 0n; }
  if ($flags === undefined) { words[at + 30] = 0; }
  else put.uint32(ring, at + 30, 'flags', $flags);
  if ($statusCode === undefined) { words[at + 32] = 0; }
  else put.uint32(ring, at + 32, 'statusCode', $statusCode);
  if ($commandIndex === undefined) { words[at + 33] = 0xffffffff; }
  else put.uint32(ring, at + 33, 'commandIndex', $commandIndex);
  if ($workgroupCount !== undefined) { ring.usedFields |= 32768; put.triple(ring, at + 34, 'workgroupCount', $workgroupCount); }
  else if (usedFields & 32768) { words[at + 34] = 0; words[at + 35] = 0; words[at + 36] = 0; }
  if ($workgroupSize !== undefined) { ring.usedFields |= 65536; put.triple(ring, at + 37, 'workgroupSize', $workgroupSize); }
  else if (usedFields & 65536) { words[at + 37] = 0; words[at + 38] = 0; words[at + 39] = 0; }
  if ($operationCount !== undefined) { ring.usedFields |= 131072; put.uint32(ring, at + 40, 'operationCount', $operationCount); }
  else if (usedFields & 131072) { words[at + 40] = 0; }
  words[at + 10] = place.device;
  words[at + 11] = place.queue;
  words[at + 12] = place.queue;
  words[at + 13] = place.device;
  words[at + 31] = ring.threadId;
  if ($endNs === undefined) { wide[(at >> 1) + 2] = hrtime.bigint(); }
  else put.time(ring, at + 4, 'endNs', $endNs);
  if ($commandBuffer) words[at + 30] |= 1;
  return ring.publish(at + 0, 1);
}

export function checkDispatch(event: events.DispatchFields): void {
  put.checkObject('dispatch', event);
  for (const name in event) {
    switch (name) {
      case 'startTick': case 'endTick': case 'function': case 'submitTimeNs': case 'submissionId': case 'commandBuffer': case 'range': case 'correlationId': case 'flags': case 'commandIndex': case 'position': case 'workgroupCount': case 'workgroupSize': case 'gridSize': case 'groupSegmentBytes': case 'privateSegmentBytes': case 'callId': case 'streamKey': case 'graph': case 'graphNode': case 'direction': continue;
    }
    throw put.unknownField('dispatch', event, name, ['startTick', 'endTick', 'function', 'submitTimeNs', 'submissionId', 'commandBuffer', 'range', 'correlationId', 'flags', 'commandIndex', 'position', 'workgroupCount', 'workgroupSize', 'gridSize', 'groupSegmentBytes', 'privateSegmentBytes', 'callId', 'streamKey', 'graph', 'graphNode', 'direction']);
  }
}

export function writeDispatch(ring: RingWriter, place: put.Place, event: events.DispatchFields): number {
  const $startTick = event.startTick;
  const $endTick = event.endTick;
  const $function = event.function;
  const $submitTimeNs = event.submitTimeNs;
  const $submissionId = event.submissionId;
  const $commandBuffer = event.commandBuffer;
  const $range = event.range;
  const $correlationId = event.correlationId;
  const $flags = event.flags;
  const $commandIndex = event.commandIndex;
  const $position = event.position;
  const $workgroupCount = event.workgroupCount;
  const $workgroupSize = event.workgroupSize;
  const $gridSize = event.gridSize;
  const $groupSegmentBytes = event.groupSegmentBytes;
  const $privateSegmentBytes = event.privateSegmentBytes;
  const $callId = event.callId;
  const $streamKey = event.streamKey;
  const $graph = event.graph;
  const $graphNode = event.graphNode;
  const $direction = event.direction;
  const at = ring.claim();
  if (at < 0) return 0;
  const { words, wide, usedFields } = ring;
  put.uint64(ring, at + 0, 'startTick', $startTick);
  put.uint64(ring, at + 2, 'endTick', $endTick);
  put.executableFunction(ring, at + 4, at + 6, $function);
  if ($submitTimeNs !== undefined) { ring.usedFields |= 8; put.time(ring, at + 12, 'submitTimeNs', $submitTimeNs); }
  else if (usedFields & 8) { wide[(at >> 1) + 6] = 0n; }
  if ($submissionId !== undefined) { ring.usedFields |= 16; put.uint64(ring, at + 14, 'submissionId', $submissionId); }
  else if (usedFields & 16) { wide[(at >> 1) + 7] = 0n; }
  if ($commandBuffer !== undefined) { ring.usedFields |= 32; put.uint64(ring, at + 16, 'commandBuffer', $commandBuffer); }
  else if (usedFields & 32) { wide[(at >> 1) + 8] = 0n; }
  if ($range !== undefined) { ring.usedFields |= 64; put.uint64(ring, at + 18, 'range', $range); }
  else if (usedFields & 64) { wide[(at >> 1) + 9] = 0n; }
  if ($correlationId !== undefined) { ring.usedFields |= 128; put.uint64(ring, at + 20, 'correlationId', $correlationId); }
  else if (usedFields & 128) { wide[(at >> 1) + 10] = 0n; }
  if ($flags === undefined) { words[at + 22] = 0; }
  else put.uint32(ring, at + 22, 'flags', $flags);
  if ($commandIndex === undefined) { words[at + 24] = 0xffffffff; }
  else put.uint32(ring, at + 24, 'commandIndex', $commandIndex);
  if ($position !== undefined) { ring.usedFields |= 1024; put.uint32(ring, at + 25, 'position', $position); }
  else if (usedFields & 1024) { words[at + 25] = 0; }
  if ($workgroupCount !== undefined) { ring.usedFields |= 2048; put.triple(ring, at + 26, 'workgroupCount', $workgroupCount); }
  else if (usedFields & 2048) { words[at + 26] = 0; words[at + 27] = 0; words[at + 28] = 0; }
  if ($workgroupSize !== undefined) { ring.usedFields |= 4096; put.triple(ring, at + 29, 'workgroupSize', $workgroupSize); }
  else if (usedFields & 4096) { words[at + 29] = 0; words[at + 30] = 0; words[at + 31] = 0; }
  if ($gridSize !== undefined) { ring.usedFields |= 8192; put.triple(ring, at + 32, 'gridSize', $gridSize); }
  else if (usedFields & 8192) { words[at + 32] = 0; words[at + 33] = 0; words[at + 34] = 0; }
  if ($groupSegmentBytes !== undefined) { ring.usedFields |= 16384; put.uint32(ring, at + 35, 'groupSegmentBytes', $groupSegmentBytes); }
  else if (usedFields & 16384) { words[at + 35] = 0; }
  if ($privateSegmentBytes !== undefined) { ring.usedFields |= 32768; put.uint32(ring, at + 36, 'privateSegmentBytes', $privateSegmentBytes); }
  else if (usedFields & 32768) { words[at + 36] = 0; }
  if ($callId !== undefined) { ring.usedFields |= 65536; put.uint64(ring, at + 38, 'callId', $callId); }
  else if (usedFields & 65536) { wide[(at >> 1) + 19] = 0n; }
  if ($streamKey !== undefined) { ring.usedFields |= 131072; put.uint32(ring, at + 40, 'streamKey', $streamKey); }
  else if (usedFields & 131072) { words[at + 40] = 0; }
  if ($graph !== undefined) { ring.usedFields |= 262144; put.uint32(ring, at + 41, 'graph', $graph); }
  else if (usedFields & 262144) { words[at + 41] = 0; }
  if ($graphNode !== undefined) { ring.usedFields |= 524288; put.uint32(ring, at + 42, 'graphNode', $graphNode); }
  else if (usedFields & 524288) { words[at + 42] = 0; }
  if ($direction !== undefined) { ring.usedFields |= 1048576; putCopyDirectionOrNone(ring, at + 43, 'direction', $direction); }
  else if (usedFields & 1048576) { words[at + 43] = 0; }
  words[at + 7] = place.device;
  words[at + 8] = place.queue;
  words[at + 23] = ring.threadId;
  if ($commandBuffer) words[at + 22] |= 1;
  return ring.publish(at + 10, 1);
}

export function checkDeviceQueueEvent(event: events.DeviceQueueEventFields): void {
  put.checkObject('deviceQueueEvent', event);
  for (const name in event) {
    switch (name) {
      case 'startTick': case 'endTick': case 'type': case 'flags': case 'submissionId': case 'commandBuffer': case 'allocationId': case 'payloadLength': case 'operationCount': case 'callId': case 'streamKey': case 'direction': continue;
    }
    throw put.unknownField('deviceQueueEvent', event, name, ['startTick', 'endTick', 'type', 'flags', 'submissionId', 'commandBuffer', 'allocationId', 'payloadLength', 'operationCount', 'callId', 'streamKey', 'direction']);
  }
}

export function writeDeviceQueueEvent(ring: RingWriter, place: put.Place, event: events.DeviceQueueEventFields): number {
  const $startTick = event.startTick;
  const $endTick = event.endTick;
  const $type = event.type;
  const $flags = event.flags;
  const $submissionId = event.submissionId;
  const $commandBuffer = event.commandBuffer;
  const $allocationId = event.allocationId;
  const $payloadLength = event.payloadLength;
  const $operationCount = event.operationCount;
  const $callId = event.callId;
  const $streamKey = event.streamKey;
  const $direction = event.direction;
  const at = ring.claim();
  if (at < 0) return 0;
  const { words, wide, usedFields } = ring;
  put.uint64(ring, at + 2, 'startTick', $startTick);
  put.uint64(ring, at + 4, 'endTick', $endTick);
  putQueueEventType(ring, at + 6, 'type', $type);
  if ($flags !== undefined) { ring.usedFields |= 8; put.uint32(ring, at + 7, 'flags', $flags); }
  else if (usedFields & 8) { words[at + 7] = 0; }
  if ($submissionId !== undefined) { ring.usedFields |= 16; put.uint64(ring, at + 12, 'submissionId', $submissionId); }
  else if (usedFields & 16) { wide[(at >> 1) + 6] = 0n; }
  if ($commandBuffer !== undefined) { ring.usedFields |= 32; put.uint64(ring, at + 14, 'commandBuffer', $commandBuffer); }
  else if (usedFields & 32) { wide[(at >> 1) + 7] = 0n; }
  if ($allocationId !== undefined) { ring.usedFields |= 64; put.uint64(ring, at + 16, 'allocationId', $allocationId); }
  else if (usedFields & 64) { wide[(at >> 1) + 8] = 0n; }
  if ($payloadLength !== undefined) { ring.usedFields |= 128; put.uint64(ring, at + 18, 'payloadLength', $payloadLength); }
  else if (usedFields & 128) { wide[(at >> 1) + 9] = 0n; }
  if ($operationCount !== undefined) { ring.usedFields |= 256; put.uint32(ring, at + 21, 'operationCount', $operationCount); }
  else if (usedFields & 256) { words[at + 21] = 0; }
  if ($callId !== undefined) { ring.usedFields |= 512; put.uint64(ring, at + 22, 'callId', $callId); }
  else if (usedFields & 512) { wide[(at >> 1) + 11] = 0n; }
  if ($streamKey !== undefined) { ring.usedFields |= 1024; put.uint32(ring, at + 24, 'streamKey', $streamKey); }
  else if (usedFields & 1024) { words[at + 24] = 0; }
  if ($direction !== undefined) { ring.usedFields |= 2048; putCopyDirectionOrNone(ring, at + 25, 'direction', $direction); }
  else if (usedFields & 2048) { words[at + 25] = 0; }
  words[at + 8] = place.device;
  words[at + 9] = place.queue;
  words[at + 10] = place.queue;
  words[at + 11] = place.device;
  words[at + 20] = ring.threadId;
  return ring.publish(at + 0, 1);
}

export function checkRelationship(event: events.RelationshipFields): void {
  put.checkObject('relationship', event);
  for (const name in event) {
    switch (name) {
      case 'sourceId': case 'sourceSecondaryId': case 'targetId': case 'targetSecondaryId': case 'type': case 'sourceType': case 'targetType': continue;
    }
    throw put.unknownField('relationship', event, name, ['sourceId', 'sourceSecondaryId', 'targetId', 'targetSecondaryId', 'type', 'sourceType', 'targetType']);
  }
}

export function writeRelationship(ring: RingWriter, place: put.Place, event: events.RelationshipFields): number {
  const $sourceId = event.sourceId;
  const $sourceSecondaryId = event.sourceSecondaryId;
  const $targetId = event.targetId;
  const $targetSecondaryId = event.targetSecondaryId;
  const $type = event.type;
  const $sourceType = event.sourceType;
  const $targetType = event.targetType;
  const at = ring.claim();
  if (at < 0) return 0;
  const { words, wide, usedFields } = ring;
  put.uint64(ring, at + 4, 'sourceId', $sourceId);
  if ($sourceSecondaryId !== undefined) { ring.usedFields |= 2; put.uint64(ring, at + 6, 'sourceSecondaryId', $sourceSecondaryId); }
  else if (usedFields & 2) { wide[(at >> 1) + 3] = 0n; }
  put.uint64(ring, at + 8, 'targetId', $targetId);
  if ($targetSecondaryId !== undefined) { ring.usedFields |= 8; put.uint64(ring, at + 10, 'targetSecondaryId', $targetSecondaryId); }
  else if (usedFields & 8) { wide[(at >> 1) + 5] = 0n; }
  putRelationshipType(ring, at + 12, 'type', $type);
  putEndpointType(ring, at + 13, 'sourceType', $sourceType);
  putEndpointType(ring, at + 14, 'targetType', $targetType);
  words[at + 2] = place.queue;
  words[at + 3] = place.device;
  words[at + 15] = place.device;
  words[at + 16] = place.queue;
  return ring.publish(at + 0, 1);
}

export function checkClockSample(event: events.ClockSampleFields): void {
  put.checkObject('clockSample', event);
  for (const name in event) {
    switch (name) {
      case 'deviceTick': case 'hostTimeBeginNs': case 'hostTimeEndNs': continue;
    }
    throw put.unknownField('clockSample', event, name, ['deviceTick', 'hostTimeBeginNs', 'hostTimeEndNs']);
  }
}

export function writeClockSample(ring: RingWriter, place: put.Place, event: events.ClockSampleFields): number {
  const $deviceTick = event.deviceTick;
  const $hostTimeBeginNs = event.hostTimeBeginNs;
  const $hostTimeEndNs = event.hostTimeEndNs;
  const at = ring.claim();
  if (at < 0) return 0;
  const { words, wide, usedFields } = ring;
  put.uint64(ring, at + 4, 'deviceTick', $deviceTick);
  put.time(ring, at + 12, 'hostTimeBeginNs', $hostTimeBeginNs);
  put.time(ring, at + 14, 'hostTimeEndNs', $hostTimeEndNs);
  words[at + 0] = 9;
  words[at + 1] = place.device;
  put.checkOrder(ring, 'hostTimeBeginNs', $hostTimeBeginNs, 'hostTimeEndNs', $hostTimeEndNs);
  return ring.publish(at + 2, 1);
}

export function checkCall(event: events.CallFields): void {
  put.checkObject('call', event);
  for (const name in event) {
    switch (name) {
      case 'startNs': case 'endNs': case 'range': case 'bytes': case 'name': case 'kind': case 'flags': case 'result': case 'streamKey': case 'direction': continue;
    }
    throw put.unknownField('call', event, name, ['startNs', 'endNs', 'range', 'bytes', 'name', 'kind', 'flags', 'result', 'streamKey', 'direction']);
  }
}

export function writeCall(ring: RingWriter, place: put.Place, event: events.CallFields): number {
  const $startNs = event.startNs;
  const $endNs = event.endNs;
  const $range = event.range;
  const $bytes = event.bytes;
  const $name = event.name;
  const $kind = event.kind;
  const $flags = event.flags;
  const $result = event.result;
  const $streamKey = event.streamKey;
  const $direction = event.direction;
  const at = ring.claim();
  if (at < 0) return 0;
  const { words, wide, usedFields } = ring;
  put.time(ring, at + 2, 'startNs', $startNs);
  if ($range !== undefined) { ring.usedFields |= 4; put.uint64(ring, at + 6, 'range', $range); }
  else if (usedFields & 4) { wide[(at >> 1) + 3] = 0n; }
  if ($bytes !== undefined) { ring.usedFields |= 8; put.uint64(ring, at + 8, 'bytes', $bytes); }
  else if (usedFields & 8) { wide[(at >> 1) + 4] = 0n; }
  put.callName(ring, at + 10, 'name', $name);
  if ($kind !== undefined) { ring.usedFields |= 32; putCallKind(ring, at + 11, 'kind', $kind); }
  else if (usedFields & 32) { words[at + 11] = 0; }
  if ($flags !== undefined) { ring.usedFields |= 64; put.uint32(ring, at + 12, 'flags', $flags); }
  else if (usedFields & 64) { words[at + 12] = 0; }
  if ($result !== undefined) { ring.usedFields |= 128; put.int32(ring, at + 13, 'result', $result); }
  else if (usedFields & 128) { words[at + 13] = 0; }
  if ($streamKey !== undefined) { ring.usedFields |= 256; put.uint32(ring, at + 16, 'streamKey', $streamKey); }
  else if (usedFields & 256) { words[at + 16] = 0; }
  if ($direction !== undefined) { ring.usedFields |= 512; putCopyDirectionOrNone(ring, at + 18, 'direction', $direction); }
  else if (usedFields & 512) { words[at + 18] = 0; }
  words[at + 14] = ring.threadId;
  words[at + 17] = place.device;
  if ($endNs === undefined) { wide[(at >> 1) + 2] = hrtime.bigint(); }
  else put.time(ring, at + 4, 'endNs', $endNs);
  return ring.publish(at + 0, 1);
}
