// The `ireeperf-jsonl` rows of devices, code and command buffers.
import { COMMAND_OPERATION_TYPE } from '../../format/generated/layouts.js';
import { ABSENT } from '../../format/layout.js';
import { HOST_TIME_DOMAIN, namer, placeOf, width, type Row, type RowMakers } from './row-values.js';

/** The flag by which a device, an executable or a function says that its UUID or hash is set. */
const IDENTIFIED = 1;
const BLOCK_STRUCTURE = 64;

const operationName = namer(COMMAND_OPERATION_TYPE, { 0: 'unknown' });

const identifier = (
  key: string,
  flags: number,
  parts: (bigint | number)[],
  digits: number,
): Row => ({
  [`${key}_present`]: (flags & IDENTIFIED) !== 0,
  [key]:
    flags & IDENTIFIED
      ? parts.map((part) => part.toString(16).padStart(digits, '0')).join('')
      : null,
});

export const METADATA_ROWS: RowMakers = {
  devices: [
    'device',
    (r) => ({
      physical_device_ordinal: r.device,
      flags: r.flags,
      queue_count: r.queueCount,
      ...identifier('physical_device_uuid', r.flags, r.uuid, 2),
    }),
  ],
  queues: ['queue', placeOf],
  executables: [
    'executable',
    (r) => ({
      executable_id: r.executableId,
      flags: r.flags,
      function_count: r.functionCount,
      ...identifier('code_object_hash', r.flags, r.codeObjectHash, 16),
    }),
  ],
  'executable-functions': [
    'executable_function',
    (r) => ({
      executable_id: r.executableId,
      function_ordinal: r.functionOrdinal,
      flags: r.flags,
      name: r.name,
      constant_count: r.constantCount,
      binding_count: r.bindingCount,
      parameter_count: r.parameterCount,
      workgroup_size: r.workgroupSize,
      ...identifier('function_hash', r.flags, r.functionHash, 16),
    }),
  ],
  'command-buffers': [
    'command_buffer',
    (r) => ({
      command_buffer_id: r.commandBufferId,
      flags: r.flags,
      physical_device_ordinal: r.device,
      mode: r.mode,
      command_categories: r.commandCategories,
      queue_affinity: r.queueAffinity,
    }),
  ],
  'command-operations': [
    'command_operation',
    (r, model) => ({
      command_buffer_id: r.commandBufferId,
      command_index: r.commandIndex,
      op: operationName(r.type),
      key:
        r.type === COMMAND_OPERATION_TYPE.dispatch &&
        r.executableId !== 0n &&
        r.functionOrdinal !== ABSENT
          ? model.functionKey(
              model.commandBufferDevice(r.commandBufferId),
              r.executableId,
              r.functionOrdinal,
            )
          : operationName(r.type),
      flags: r.flags,
      block_structure: (r.flags & BLOCK_STRUCTURE) !== 0,
      block_ordinal: r.blockOrdinal,
      block_command_ordinal: r.blockCommandOrdinal,
      executable_id: r.executableId,
      function_ordinal: r.functionOrdinal,
      binding_count: r.bindingCount,
      workgroup_count: r.workgroupCount,
      workgroup_size: r.workgroupSize,
      source_ordinal: r.sourceOrdinal,
      target_ordinal: r.targetOrdinal,
      source_offset: r.sourceOffset,
      target_offset: r.targetOffset,
      length: r.length,
      target_block_ordinal: r.targetBlockOrdinal,
      alternate_block_ordinal: r.alternateBlockOrdinal,
    }),
  ],
  'clock-correlations': [
    'clock_correlation',
    (r) => ({
      sample_id: r.sampleId,
      flags: r.flags,
      physical_device_ordinal: r.device,
      device_tick_domain: 'device_tick',
      device_tick: r.deviceTick,
      host_cpu_timestamp_domain: 'driver_host_cpu_timestamp_ns',
      host_cpu_timestamp_ns: r.hostCpuTimestampNs,
      host_system_timestamp_domain: 'driver_host_system_timestamp',
      host_system_timestamp: r.hostSystemTimestamp,
      host_system_frequency_hz: r.hostSystemFrequencyHz,
      host_time_domain: HOST_TIME_DOMAIN,
      host_time_begin_ns: r.hostTimeBeginNs,
      host_time_end_ns: r.hostTimeEndNs,
      host_time_uncertainty_ns: width(r.hostTimeBeginNs, r.hostTimeEndNs),
    }),
  ],
};
