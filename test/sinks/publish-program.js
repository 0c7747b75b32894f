// publish-program.js FILE COMMAND...: records into FILE, and prints what OpenTelemetry exported.
import {
  AggregationTemporality,
  InMemoryMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from '@opentelemetry/sdk-metrics';
import { fileSink, recordProgram, teeSink } from 'halprof';
import { openTelemetrySink } from 'halprof/opentelemetry';

const [file, ...command] = process.argv.slice(2);
const exporter = new InMemoryMetricExporter(AggregationTemporality.CUMULATIVE);
const provider = new MeterProvider({ readers: [new PeriodicExportingMetricReader({ exporter })] });
const sink = teeSink(fileSink(file), openTelemetrySink(provider.getMeter('halprof')));
await recordProgram({ command, stdio: 'ignore', sink });
await provider.forceFlush();
console.log(JSON.stringify(exporter.getMetrics().at(-1).scopeMetrics[0].metrics));
