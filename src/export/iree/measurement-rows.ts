// The `ireeperf-jsonl` rows of counters, metrics and traces.
import { IREE_LAYOUTS } from '../../read/ireeprof/layouts.js';
import {
  COUNTER_SAMPLE_SCOPE,
  DEVICE_CLASS,
  METRIC_PLOT_HINT,
  METRIC_SEMANTIC,
  METRIC_UNIT,
  METRIC_VALUE_KIND,
  TRACE_FORMAT,
} from '../../format/generated/layouts.js';
import type { MetricValue } from '../../format/generated/records.js';
import type { Raw } from './raw-records.js';
import {
  HOST_TIME_DOMAIN,
  double,
  namer,
  placeOf,
  tickFields,
  width,
  type Row,
  type RowMakers,
  type Value,
} from './row-values.js';

const HAS_TICK_RANGE = 4;
const HAS_SOURCE_TIMESTAMP = 1;
const FIRST_PRODUCER_METRIC = 2n ** 63n;

const scopeName = namer(COUNTER_SAMPLE_SCOPE);
const className = namer(DEVICE_CLASS);
const formatName = namer(TRACE_FORMAT);
const unitName = namer(METRIC_UNIT, { [METRIC_UNIT.hertz]: 'hz' }, '');
const kindName = namer(METRIC_VALUE_KIND, {}, '');
const semanticName = namer(METRIC_SEMANTIC, {}, '');
const hintName = namer(METRIC_PLOT_HINT, {}, '');

const dispatchOf = (r: Raw<'counter-samples'> | Raw<'executable-traces'>): Row => ({
  dispatch_event_id: r.dispatchEventId,
  submission_id: r.submissionId,
  command_buffer_id: r.commandBufferId,
  command_index: r.commandIndex,
  executable_id: r.executableId,
  function_ordinal: r.functionOrdinal,
  ...placeOf(r),
});

function metricNumber(kind: number, bits: bigint): Value {
  if (kind === METRIC_VALUE_KIND.i64) return BigInt.asIntN(64, bits);
  if (kind === METRIC_VALUE_KIND.f64) return double(bits);
  return kind === METRIC_VALUE_KIND.u64 ? bits : null;
}

function metricValue(value: MetricValue, descriptor?: Raw<'device-metric-descriptors'>): Row {
  const { name = '', unit = 0, valueKind = 0, semantic = 0, plotHint = 0 } = descriptor ?? {};
  return {
    metric_id: value.metricId,
    name,
    unit: unitName(unit),
    value_kind: kindName(valueKind),
    semantic: semanticName(semantic),
    plot_hint: hintName(plotHint),
    flags: value.flags,
    value: metricNumber(valueKind, value.valueBits),
    value_bits: value.valueBits,
  };
}

export const MEASUREMENT_ROWS: RowMakers = {
  'counter-sets': [
    'counter_set',
    (r) => ({
      counter_set_id: r.counterSetId,
      physical_device_ordinal: r.device,
      flags: r.flags,
      counter_count: r.counterCount,
      sample_value_count: r.sampleValueCount,
      name: r.name,
    }),
  ],
  counters: [
    'counter',
    (r) => ({
      counter_set_id: r.counterSetId,
      counter_ordinal: r.counterOrdinal,
      physical_device_ordinal: r.device,
      flags: r.flags,
      unit: r.unit,
      sample_value_offset: r.sampleValueOffset,
      sample_value_count: r.sampleValueCount,
      block: r.blockName,
      name: r.name,
      description: r.description,
    }),
  ],
  'counter-samples': [
    'counter_sample',
    (r, model) => ({
      sample_id: r.sampleId,
      counter_set_id: r.counterSetId,
      scope: scopeName(r.scope),
      scope_value: r.scope,
      ...dispatchOf(r),
      flags: r.flags,
      device_tick_range_present: (r.flags & HAS_TICK_RANGE) !== 0,
      ...tickFields(model, r, 'device_tick_range_valid', (r.flags & HAS_TICK_RANGE) !== 0),
      values: r.values,
    }),
  ],
  'device-metric-sources': [
    'device_metric_source',
    (r) => ({
      source_id: r.sourceId,
      physical_device_ordinal: r.device,
      device_class: className(r.deviceClass),
      device_class_value: r.deviceClass,
      flags: r.flags,
      source_kind: r.sourceKind,
      source_revision: r.sourceRevision,
      metric_count: r.metricCount,
      name: r.name,
    }),
  ],
  'device-metric-descriptors': [
    'device_metric_descriptor',
    (r) => ({
      source_id: r.sourceId,
      metric_id: r.metricId,
      builtin: r.metricId !== 0n && r.metricId < FIRST_PRODUCER_METRIC,
      producer_specific: r.metricId >= FIRST_PRODUCER_METRIC,
      flags: r.flags,
      unit: unitName(r.unit),
      unit_value: r.unit,
      value_kind: kindName(r.valueKind),
      value_kind_value: r.valueKind,
      semantic: semanticName(r.semantic),
      semantic_value: r.semantic,
      plot_hint: hintName(r.plotHint),
      plot_hint_value: r.plotHint,
      name: r.name,
      description: r.description,
    }),
  ],
  'device-metric-samples': [
    'device_metric_sample',
    (r, model) => ({
      sample_id: r.sampleId,
      source_id: r.sourceId,
      flags: r.flags,
      physical_device_ordinal: r.device,
      host_time_domain: HOST_TIME_DOMAIN,
      host_time_begin_ns: r.hostTimeBeginNs,
      host_time_end_ns: r.hostTimeEndNs,
      host_time_uncertainty_ns: width(r.hostTimeBeginNs, r.hostTimeEndNs),
      source_timestamp_present: (r.flags & HAS_SOURCE_TIMESTAMP) !== 0,
      source_timestamp: r.sourceTimestamp,
      source_timestamp_frequency_hz: r.sourceTimestampFrequencyHz,
      values: r.values.map((value) =>
        metricValue(value, model.descriptor(r.sourceId, value.metricId)),
      ),
    }),
  ],
  'executable-traces': [
    'executable_trace',
    (r) => ({
      trace_id: r.traceId,
      format: formatName(r.format),
      format_value: r.format,
      flags: r.flags,
      shader_engine: r.shaderEngine,
      ...dispatchOf(r),
      record_length: IREE_LAYOUTS.get('executable-traces')?.size ?? 0,
      data_length: r.data.length,
    }),
  ],
};
