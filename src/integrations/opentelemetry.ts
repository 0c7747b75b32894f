import { checkOptions } from '../options/check.js';
import { wrongValue } from '../options/values.js';
import type { Sink } from '../record/sinks/sink.js';
import { STEP_BOUNDS } from './live/buckets.js';
import { Monitor } from './live/monitor.js';

type Attributes = Record<string, string>;

interface InstrumentOptions {
  description: string;
  unit: string;
  advice?: { explicitBucketBoundaries: number[] };
}

interface Histogram {
  record(value: number, attributes?: Attributes): void;
}

interface Observable {
  addCallback(
    callback: (result: { observe(value: number, attributes: Attributes): void }) => void,
  ): void;
}

/** The part of a `Meter` of `@opentelemetry/api` that is used. */
export interface OpenTelemetryMeter {
  createHistogram(name: string, options: InstrumentOptions): Histogram;
  createCounter(name: string, options: InstrumentOptions): { add(value: number): void };
  createObservableCounter(name: string, options: InstrumentOptions): Observable;
  createObservableGauge(name: string, options: InstrumentOptions): Observable;
}

export interface OpenTelemetryOptions {
  /** A glob for the ranges that are steps. By default they are found as `summary` finds them. */
  step?: string | undefined;
}

const DECADES = [1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1];

/**
 * A device's attributes. Times from a dispatch's own timestamps, as nearly all are, have no
 * `source`.
 */
const placeOf = (device: number | null, source = 'dispatch'): Attributes => ({
  device: String(device ?? 'host'),
  ...(source === 'dispatch' ? {} : { source }),
});

/** Publishes kernel and step durations, busy time, live memory and drops through `meter`. */
export function openTelemetrySink(
  meter: OpenTelemetryMeter,
  options: OpenTelemetryOptions = {},
): Sink {
  if (typeof meter?.createHistogram !== 'function')
    throw wrongValue('openTelemetrySink: meter', "what a MeterProvider's getMeter gave", meter);
  checkOptions('openTelemetrySink', 'OpenTelemetryOptions', options);
  const histogram = (
    name: string,
    description: string,
    explicitBucketBoundaries: number[],
  ): Histogram =>
    meter.createHistogram(name, { description, unit: 's', advice: { explicitBucketBoundaries } });
  const kernels = histogram('gpu.kernel.duration', 'How long kernels ran.', DECADES);
  const steps = histogram('gpu.step.duration', 'How long steps took, after warm-up.', STEP_BOUNDS);
  const dropped = meter.createCounter('halprof.dropped_records', {
    description: 'Records that were lost.',
    unit: '{record}',
  });
  dropped.add(0);

  const monitor = new Monitor(options.step);
  monitor.listeners.push({
    kernel: ({ text, source }, ns, device) =>
      kernels.record(ns / 1e9, { kernel: text, ...placeOf(device, source) }),
    step: ({ wallNs }) => steps.record(wallNs / 1e9),
    dropped: (records) => dropped.add(records),
  });
  meter
    .createObservableCounter('gpu.busy.time', {
      description: 'Time in which a kernel ran.',
      unit: 's',
    })
    .addCallback((result) => {
      for (const { device, source, ns } of monitor.busyTimes())
        result.observe(ns / 1e9, placeOf(device, source));
    });
  meter
    .createObservableGauge('gpu.memory.live', {
      description: 'Memory that the running processes hold.',
      unit: 'By',
    })
    .addCallback((result) => {
      for (const { device, kind, liveBytes } of monitor.current?.passes.memory.levels() ?? [])
        result.observe(liveBytes, { ...placeOf(device), kind });
    });
  return monitor;
}
