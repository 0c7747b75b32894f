// Publishes a session's kernels through OpenTelemetry. Any exporter of metrics will do.
import {
  ConsoleMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from '@opentelemetry/sdk-metrics';
import { openDevice } from 'halprof';
import { openTelemetrySink } from 'halprof/opentelemetry';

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
