// The `ireeperf-jsonl` rows of events.
import {
  DEPENDENCY_STRATEGY,
  ENDPOINT_TYPE,
  MEMORY_EVENT_TYPE,
  QUEUE_EVENT_TYPE,
  RELATIONSHIP_TYPE,
} from '../../format/generated/layouts.js';
import { ABSENT } from '../../format/layout.js';
import {
  HOST_TIME_DOMAIN,
  namer,
  placeOf,
  tickFields,
  type Row,
  type RowMakers,
} from './row-values.js';

const [POOL_STATS, EXTERNALLY_OWNED] = [16, 32];

const NO_NONE = { 0: 'unknown' };
const operationName = namer(QUEUE_EVENT_TYPE, NO_NONE);
const strategyName = namer(DEPENDENCY_STRATEGY);
const memoryEventName = namer(MEMORY_EVENT_TYPE, NO_NONE);
const relationshipName = namer(RELATIONSHIP_TYPE, NO_NONE);
const endpointName = namer(ENDPOINT_TYPE, NO_NONE);

const idsOf = (r: { eventId: bigint; submissionId: bigint; commandBufferId: bigint }): Row => ({
  event_id: r.eventId,
  submission_id: r.submissionId,
  command_buffer_id: r.commandBufferId,
});

function hostSpan({ startNs, endNs }: { startNs: bigint; endNs: bigint }): Row {
  const valid = startNs >= 0n && endNs >= startNs;
  return {
    host_time_domain: HOST_TIME_DOMAIN,
    start_host_time_ns: startNs,
    end_host_time_ns: endNs,
    duration_ns: valid ? endNs - startNs : 0,
    valid,
  };
}

export const EVENT_ROWS: RowMakers = {
  'dispatch-events': [
    'dispatch_event',
    (r, model, header) =>
      Object.assign(
        placeOf(header),
        idsOf(r),
        {
          command_index: r.commandIndex,
          executable_id: r.executableId,
          function_ordinal: r.functionOrdinal,
          key: model.functionKey(r.device, r.executableId, r.functionOrdinal),
          flags: r.flags,
          workgroup_count: r.workgroupCount,
          workgroup_size: r.workgroupSize,
        },
        tickFields(model, r),
      ),
  ],
  'queue-device-events': [
    'queue_device_event',
    (r, model) => ({
      ...placeOf(r),
      ...idsOf(r),
      allocation_id: r.allocationId,
      op: operationName(r.type),
      type_value: r.type,
      flags: r.flags,
      payload_length: r.payloadLength,
      operation_count: r.operationCount,
      ...tickFields(model, r),
    }),
  ],
  'host-execution-events': [
    'host_execution_event',
    (r, model) => ({
      ...placeOf(r),
      ...idsOf(r),
      command_index: r.commandIndex,
      executable_id: r.executableId,
      function_ordinal: r.functionOrdinal,
      allocation_id: r.allocationId,
      op: operationName(r.type),
      key:
        r.executableId !== 0n && r.functionOrdinal !== ABSENT
          ? model.functionKey(r.device, r.executableId, r.functionOrdinal)
          : null,
      type_value: r.type,
      flags: r.flags,
      status_code: r.statusCode,
      workgroup_count: r.workgroupCount,
      workgroup_size: r.workgroupSize,
      ...hostSpan(r),
      payload_length: r.payloadLength,
      tile_count: r.tileCount,
      tile_duration_sum_ns: r.tileDurationSumNs,
      operation_count: r.operationCount,
    }),
  ],
  'command-region-events': [
    'command_region_event',
    (r) => ({
      ...placeOf(r),
      ...idsOf(r),
      block_sequence: r.blockSequence,
      region_epoch: r.epoch,
      region_index: r.index,
      next_region_index: r.nextIndex,
      flags: r.flags,
      ...hostSpan(r),
      region_dispatch_count: r.dispatchCount,
      region_tile_count: r.tileCount,
      region_width_bucket: r.widthBucket,
      region_lookahead_width_bucket: r.lookaheadWidthBucket,
      next_region_tile_count: r.nextTileCount,
      next_region_width_bucket: r.nextWidthBucket,
      next_region_lookahead_width_bucket: r.nextLookaheadWidthBucket,
      worker_count: r.workerCount,
      old_wake_budget: r.oldWakeBudget,
      new_wake_budget: r.newWakeBudget,
      wake_delta: r.wakeDelta,
      useful_drain_count: r.usefulDrainCount,
      no_work_drain_count: r.noWorkDrainCount,
      first_useful_drain_start_host_time_ns: r.firstUsefulDrainStartHostTimeNs,
      last_useful_drain_end_host_time_ns: r.lastUsefulDrainEndHostTimeNs,
      tail_no_work: {
        count: r.tailCount,
        remaining_tiles: {
          min: r.tailRemainingTilesMin,
          max: r.tailRemainingTilesMax,
          bucket_counts: r.tailRemainingTilesBucketCounts,
        },
        first_start_host_time_ns: r.tailFirstStartHostTimeNs,
        last_end_host_time_ns: r.tailLastEndHostTimeNs,
        time_sums: {
          start_offset_ns: r.tailStartOffsetSumNs,
          drain_duration_ns: r.tailDrainDurationSumNs,
        },
      },
      retention_keep_active_count: r.keepActiveCount,
      retention_publish_keep_active_count: r.publishKeepActiveCount,
      retention_keep_warm_count: r.keepWarmCount,
    }),
  ],
  'queue-events': [
    'queue_event',
    (r) => ({
      event_id: r.eventId,
      op: operationName(r.type),
      type_value: r.type,
      flags: r.flags,
      dependency_strategy: strategyName(r.dependencyStrategy),
      submission_id: r.submissionId,
      command_buffer_id: r.commandBufferId,
      allocation_id: r.allocationId,
      ...placeOf(r),
      host_time_ns: r.hostTimeNs,
      ready_host_time_ns: r.readyHostTimeNs,
      host_time_domain: HOST_TIME_DOMAIN,
      wait_count: r.waitCount,
      signal_count: r.signalCount,
      barrier_count: r.barrierCount,
      operation_count: r.operationCount,
      payload_length: r.payloadLength,
    }),
  ],
  'memory-events': [
    'memory_event',
    (r) => ({
      event_id: r.eventId,
      event_type: memoryEventName(r.type),
      event_type_value: r.type,
      flags: r.flags,
      result: r.result,
      host_time_ns: r.hostTimeNs,
      allocation_id: r.allocationId,
      host_time_domain: HOST_TIME_DOMAIN,
      pool_id: r.poolId,
      backing_id: r.backingId,
      submission_id: r.submissionId,
      physical_device_ordinal: r.device,
      queue_ordinal: r.queue,
      frontier_entry_count: r.frontierEntryCount,
      memory_type: r.memoryType,
      buffer_usage: r.bufferUsage,
      offset: r.offset,
      length: r.length,
      alignment: r.alignment,
      externally_owned: (r.flags & EXTERNALLY_OWNED) !== 0,
      pool_stats_available: (r.flags & POOL_STATS) !== 0,
      pool_bytes_reserved: r.poolBytesReserved,
      pool_bytes_free: r.poolBytesFree,
      pool_bytes_committed: r.poolBytesCommitted,
      pool_budget_limit: r.poolBudgetLimit,
      pool_reservation_count: r.poolReservationCount,
      pool_slab_count: r.poolSlabCount,
    }),
  ],
  'event-relationships': [
    'event_relationship',
    (r) => ({
      relationship_id: r.relationshipId,
      kind: relationshipName(r.type),
      kind_value: r.type,
      source_type: endpointName(r.sourceType),
      source_type_value: r.sourceType,
      target_type: endpointName(r.targetType),
      target_type_value: r.targetType,
      ...placeOf(r),
      source_id: r.sourceId,
      source_secondary_id: r.sourceSecondaryId,
      target_id: r.targetId,
      target_secondary_id: r.targetSecondaryId,
    }),
  ],
};
