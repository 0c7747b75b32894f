export { HalprofError, type Status } from './format/errors.js';

export { openCapture } from './capture/open-capture.js';
export type { Capture, CaptureChunk, CaptureRecord } from './capture/capture.js';
export type { Selection } from './capture/selection.js';
export type { Summary, SummaryOptions } from './analysis/summary.js';
export type { Diff, DiffOptions } from './analysis/diff/diff.js';
export type { ExportFormat, ExportOptions } from './export/formats.js';

export { openDevice, openSharedDevice } from './session/open-device.js';
export type { Device, DeviceOptions, ListenOptions } from './session/device.js';
export type { PhysicalDevice, PhysicalDeviceOptions } from './session/physical-devices.js';
export type { ProfilingOptions } from './session/options.js';
export type { EndOptions, Session } from './session/session.js';
export type { DispatchAccount, Problem, SessionResult } from './format/problems.js';

export type {
  DeviceHandle,
  Producer as SharedDevice,
  RecorderOptions,
} from './recorder/producer.js';
export type { Recorder } from './recorder/recorder.js';
export type {
  ClockSampleFields,
  DeviceQueueEventFields,
  DispatchFields,
  DispatchTarget,
  ExecutableFunction,
  HostExecutionFields,
  MemoryEventFields,
  MemoryEventType,
  OperationType,
  QueueEventFields,
  RangeOptions,
  RelationshipFields,
  Triple,
} from './recorder/events.js';
export type { CaptureFilter } from './recorder/filter.js';
export type { Family } from './recorder/gate.js';
export type { CommandBufferOptions, Executable, ExecutableOptions } from './recorder/metadata.js';

export type { BeginInfo, EndInfo, Sink, SinkChunk } from './format/sink.js';
export * from './sinks/index.js';
export type { FileSinkOptions } from './sinks/file.js';
export type { FlightRecorder, FlightRecorderOptions } from './sinks/flight-recorder.js';
export type { MemorySink } from './sinks/memory.js';
export type { LiveStatistics, StatisticsSink } from './sinks/statistics.js';
export type { StreamSinkOptions } from './sinks/stream.js';
