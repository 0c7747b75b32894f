// `halprof/hip`: tools on HIP's module and event API. docs/launch-timing.md and docs/replay.md.
export type { Batch, BatchOptions, BatchRun, BatchRunOptions } from './integrations/hip/batch.js';
export type { BatchGap, BatchInterval } from './integrations/hip/batch-intervals.js';
export { openGpu, type Gpu, type GpuOptions } from './integrations/hip/gpu.js';
export type { Launch, LaunchOptions } from './integrations/hip/launch.js';
export type { Allocation } from './integrations/hip/memory.js';
export type { Kernel, Module } from './integrations/hip/module.js';
export type { LaunchCounts } from './integrations/hip/native.js';
export type { Stream } from './integrations/hip/stream.js';
export type { LaunchLabels, LaunchTimer, LaunchTimerOptions } from './integrations/hip/timer.js';
export { replay, type ReplayOptions, type ReplayResult } from './integrations/replay/replay.js';
export { writeFixture, type FixtureOptions } from './integrations/replay/write-fixture.js';
