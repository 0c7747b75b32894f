// Loads each part of the library when it is first needed, which keeps `import 'halprof'` cheap
// (test/bench/start-up.js). It is CommonJS because sinks are made synchronously, and because a bundler
// follows a plain `require`.
import type * as Diff from '../analysis/diff/diff.js';
import type * as Device from '../record/session/device.js';
import type * as File from '../record/sinks/file.js';
import type * as FlightRecorder from '../record/sinks/flight-recorder.js';
import type * as Memory from '../record/sinks/memory.js';
import type * as Stream from '../record/sinks/stream.js';
import type * as Tee from '../record/sinks/tee.js';
import type * as Control from '../record/program/control-recorder.js';
import type * as Producer from '../record/recorder/producer.js';
import type * as Program from '../record/program/record-program.js';
import type * as Page from '../report/page.js';
import type * as Capture from './capture.js';
import type * as Statistics from './statistics-sink.js';

export = {
  capture: () => require('./capture.js') as typeof Capture,
  control: () => require('../record/program/control-recorder.js') as typeof Control,
  device: () => require('../record/session/device.js') as typeof Device,
  diff: () => require('../analysis/diff/diff.js') as typeof Diff,
  fileSink: () => require('../record/sinks/file.js') as typeof File,
  flightRecorder: () => require('../record/sinks/flight-recorder.js') as typeof FlightRecorder,
  memorySink: () => require('../record/sinks/memory.js') as typeof Memory,
  producer: () => require('../record/recorder/producer.js') as typeof Producer,
  recordProgram: () => require('../record/program/record-program.js') as typeof Program,
  reportPage: () => require('../report/page.js') as typeof Page,
  statisticsSink: () => require('./statistics-sink.js') as typeof Statistics,
  streamSink: () => require('../record/sinks/stream.js') as typeof Stream,
  teeSink: () => require('../record/sinks/tee.js') as typeof Tee,
};
