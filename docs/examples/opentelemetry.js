// A sink of your own: it publishes each kernel's durations as an OpenTelemetry histogram.
import {
  ConsoleMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from '@opentelemetry/sdk-metrics';
import { openDevice } from 'halprof';

/**
 * @param {import('@opentelemetry/api').Meter} meter
 * @returns {import('halprof').Sink}
 */
export function openTelemetrySink(meter) {
  const explicitBucketBoundaries = [1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1];
  const durations = meter.createHistogram('gpu.kernel.duration', {
    unit: 's',
    advice: { explicitBucketBoundaries },
  });
  const dropped = meter.createCounter('halprof.dropped_records');
  // Ids mean something only within their session and process, and devices within their session.
  const symbols = new Map();
  const ticksPerSecond = new Map();
  /** @type {(processId: number, record: { executableId: bigint, functionOrdinal: number | null }) => string} */
  const keyOf = (processId, record) =>
    `${processId} ${record.executableId} ${record.functionOrdinal}`;

  return {
    begin() {
      symbols.clear();
      ticksPerSecond.clear();
    },
    write(chunk) {
      dropped.add(chunk.droppedRecords);
      if (chunk.type === 'devices') {
        for (const d of chunk.records()) ticksPerSecond.set(d.device, Number(d.tickFrequencyHz));
      } else if (chunk.type === 'executable-functions') {
        for (const f of chunk.records()) symbols.set(keyOf(chunk.processId, f), f.name);
      } else if (chunk.type === 'dispatch-events') {
        for (const dispatch of chunk.records()) {
          const { device, startTick, endTick, flaw } = dispatch;
          const rate = ticksPerSecond.get(device);
          if (!rate || flaw !== 'none' || startTick === 0n || endTick < startTick) continue;
          const kernel = symbols.get(keyOf(chunk.processId, dispatch));
          durations.record(Number(endTick - startTick) / rate, { kernel, device: String(device) });
        }
      }
    },
    end() {},
  };
}

/** @param {import('@opentelemetry/sdk-metrics').PushMetricExporter} exporter */
export async function demonstrate(exporter) {
  const provider = new MeterProvider({
    readers: [new PeriodicExportingMetricReader({ exporter })],
  });
  const device = await openDevice({ driver: 'host' });
  const accelerator = device.registerDevice({ name: 'accelerator', tickFrequencyHz: 100e6 });
  const recorder = device.createRecorder({ device: accelerator.index });
  const [gemm, relu] = device.registerExecutable({ functions: ['gemm', 'relu'] }).functions;
  const sink = openTelemetrySink(provider.getMeter('halprof'));
  await device.beginProfiling({ families: ['dispatch-events'], sink });
  for (let tick = 1; tick < 1e6; tick += 1e5) {
    recorder.dispatch({ function: gemm, startTick: tick, endTick: tick + 25_000 });
    recorder.dispatch({ function: relu, startTick: tick + 25_000, endTick: tick + 25_300 });
  }
  await device.close();
  await provider.forceFlush();
}

if (process.argv[1] === import.meta.filename) await demonstrate(new ConsoleMetricExporter());
