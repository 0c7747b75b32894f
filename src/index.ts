export { HalprofError, type Status } from './base/errors.js';
export * from './api/functions.js';

export type { Capture, CaptureChunk, CaptureRecord } from './api/capture.js';
export type { Selection } from './model/selection.js';
export type { Summary, SummaryOptions } from './analysis/summary.js';
export type { Diff, DiffOptions } from './analysis/diff/diff.js';
export type { ExportFormat, ExportOptions } from './export/formats.js';

export type { Device, DeviceOptions, ListenOptions } from './record/session/device.js';
export type { PhysicalDevice, PhysicalDeviceOptions } from './record/session/physical-devices.js';
export type { ProfilingOptions } from './record/session/options.js';
export type { EndOptions, Session } from './record/session/session.js';
export type { DispatchAccount, Problem, SessionResult } from './model/problems.js';

export type { ControlAction, ControlOptions } from './record/program/control-recorder.js';
export type { ProgramResult, RecordProgramOptions } from './record/program/record-program.js';

export type {
  DeviceHandle,
  Producer as SharedDevice,
  RecorderOptions,
} from './record/recorder/producer.js';
export type { Recorder } from './record/recorder/recorder.js';
export type {
  CallFields,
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
} from './record/recorder/events.js';
export type { CaptureFilter } from './record/recorder/filter.js';
export type { Family } from './record/recorder/gate.js';
export type {
  CommandBufferOptions,
  Executable,
  ExecutableOptions,
} from './record/recorder/metadata.js';

export type { BeginInfo, EndInfo, Sink, SinkChunk } from './record/sinks/sink.js';
export type { FileSinkOptions } from './record/sinks/file.js';
export type { FlightRecorder, FlightRecorderOptions } from './record/sinks/flight-recorder.js';
export type { MemorySink } from './record/sinks/memory.js';
export type { LiveStatistics, StatisticsSink } from './api/statistics-sink.js';
export type { StreamSinkOptions } from './record/sinks/stream.js';
