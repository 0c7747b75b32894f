import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import {
  AggregationTemporality,
  InMemoryMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from '@opentelemetry/sdk-metrics';
import { openTelemetrySink } from 'halprof/opentelemetry';
import { demonstrate } from '../../docs/examples/opentelemetry.js';
import { run } from '../../scripts/tools.js';
import { until } from '../record/programs.js';
import { summaryOf } from '../support/reading.js';
import { deviceFor } from '../support/recording.js';
import { requirement } from '../support/requirements.js';
import { rocm, virtualGpu } from '../support/rocm.js';
import { scratchPath } from '../support/scratch.js';

const { value: demo, skip } = requirement(() => rocm('5.2.3').program('demo'));

test("the example publishes per-kernel histograms through OpenTelemetry's SDK", async () => {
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

// That release does not state its GPUs' tick frequency.
test("on ROCm 5.2 it publishes the summary's figures, with readable names", { skip }, async () => {
  const file = scratchPath();
  // The recorder reads the GPU's clock, so it runs on the virtual GPU too.
  const script = path.join(import.meta.dirname, 'publish-program.js');
  const { env } = virtualGpu({ log: false });
  const metrics = JSON.parse(run(process.execPath, [script, file, demo], { env }));
  const points = (name) => metrics.find(({ descriptor }) => descriptor.name === name).dataPoints;
  const near = (seconds, ns) =>
    assert.ok(Math.abs(1e9 * seconds - ns) < ns / 100, `${seconds}, ${ns}`);

  const { kernels, devices } = await summaryOf(file);
  const published = points('gpu.kernel.duration').sort((a, b) => b.value.sum - a.value.sum);
  assert.equal(published.length, kernels.length);
  assert.ok(published.some(({ attributes }) => attributes.kernel === 'rms_norm<_Float16>'));
  for (const [index, { attributes, value }] of published.entries()) {
    assert.ok(kernels[index].name.includes(attributes.kernel.split('<')[0]), attributes.kernel);
    assert.equal(value.count, kernels[index].count);
    near(value.sum, kernels[index].totalNs);
  }
  near(points('gpu.busy.time')[0].value, devices[0].busyNs);
  assert.equal(points('halprof.dropped_records')[0].value, 0);
});

test('it publishes steps and live memory, and refuses what is no meter', async (t) => {
  assert.throws(() => openTelemetrySink(new MeterProvider()), /getMeter/);
  const exporter = new InMemoryMetricExporter(AggregationTemporality.CUMULATIVE);
  const provider = new MeterProvider({
    readers: [new PeriodicExportingMetricReader({ exporter })],
  });
  const device = await deviceFor(t);
  const sink = openTelemetrySink(provider.getMeter('halprof'), { step: 'token *' });
  const session = await device.beginProfiling({ families: ['memory-events'], sink });
  const recorder = device.createRecorder();
  for (let token = 0; token < 5; token++) recorder.endRange(recorder.beginRange(`token ${token}`));
  recorder.memoryEvent({ type: 'buffer-allocate', allocationId: 1, length: 4096 });
  await until(async () => {
    await session.flush();
    await provider.forceFlush();
    const { metrics } = exporter.getMetrics().at(-1).scopeMetrics[0];
    const value = (name) => metrics.find((m) => m.descriptor.name === name)?.dataPoints[0].value;
    return value('gpu.step.duration')?.count === 5 && value('gpu.memory.live') === 4096;
  });
});
