// Loads an exporter when it is asked for. api/lazy.cts says why this is CommonJS.
import type * as Chrome from './chrome.js';
import type * as Csv from './csv.js';
import type * as Halprof from './halprof.js';
import type * as IreeperfJsonl from './ireeperf-jsonl.js';
import type * as Ireeprof from './ireeprof.js';
import type * as Parquet from './parquet.js';
import type * as Perfetto from './perfetto.js';
import type * as ThreadTrace from './thread-trace.js';

export = {
  chrome: () => (require('./chrome.js') as typeof Chrome).exportChrome,
  csv: () => (require('./csv.js') as typeof Csv).exportCsv,
  halprof: () => (require('./halprof.js') as typeof Halprof).exportHalprof,
  ireeperfJsonl: () => (require('./ireeperf-jsonl.js') as typeof IreeperfJsonl).exportIreeperf,
  ireeprof: () => (require('./ireeprof.js') as typeof Ireeprof).exportIreeprof,
  parquet: () => (require('./parquet.js') as typeof Parquet).exportParquet,
  perfetto: () => (require('./perfetto.js') as typeof Perfetto).exportPerfetto,
  threadTrace: () => (require('./thread-trace.js') as typeof ThreadTrace).exportThreadTrace,
};
