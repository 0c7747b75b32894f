// `halprof/hip`: tools on HIP's module and event API. docs/launch-timing.md and docs/replay.md.
export type { Batch, BatchOptions, BatchRun, BatchRunOptions } from './batch.js';
export type { BatchGap, BatchInterval } from './batch-intervals.js';
export { openGpu, type Gpu, type GpuOptions } from './gpu.js';
export type { Launch, LaunchOptions } from './launch.js';
export type { Allocation } from './memory.js';
export type { Kernel, Module } from './module.js';
export type { LaunchCounts } from './native.js';
export type { Stream } from './stream.js';
export type { LaunchLabels, LaunchTimer, LaunchTimerOptions } from './timer.js';
export { replay, type ReplayOptions, type ReplayResult } from '../replay/replay.js';
export { writeFixture, type FixtureOptions } from '../replay/write-fixture.js';
