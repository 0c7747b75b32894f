import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AggregationTemporality, InMemoryMetricExporter } from '@opentelemetry/sdk-metrics';
import { demonstrate } from '../../docs/examples/opentelemetry.js';

test("the example sink publishes per-kernel histograms through OpenTelemetry's SDK", async () => {
  const exporter = new InMemoryMetricExporter(AggregationTemporality.CUMULATIVE);
  await demonstrate(exporter);
  const { metrics } = exporter.getMetrics().at(-1).scopeMetrics[0];
  const { dataPoints } = metrics.find(
    ({ descriptor }) => descriptor.name === 'gpu.kernel.duration',
  );
  assert.deepEqual(
    dataPoints.map(({ attributes, value }) => [
      attributes,
      value.min,
      value.max,
      value.buckets.counts,
    ]),
    [
      [{ kernel: 'gemm', device: '1' }, 250e-6, 250e-6, [0, 0, 0, 10, 0, 0, 0, 0]],
      [{ kernel: 'relu', device: '1' }, 3e-6, 3e-6, [0, 10, 0, 0, 0, 0, 0, 0]],
    ],
  );
});
