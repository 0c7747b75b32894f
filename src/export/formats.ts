// The table of exporters. Each is loaded when it is asked for.
import type { CaptureSource } from '../capture/chunk.js';
import type { TimelineOptions } from '../capture/timeline.js';
import type * as perfettoModule from './perfetto.js';
import type * as csvModule from './csv.js';
import type * as ireeprofModule from './ireeprof.js';
import type * as ireeperfJsonlModule from './ireeperf-jsonl.js';
import type * as halprofModule from './halprof.js';
import { loaderFor } from '../format/lazy.js';

const load = loaderFor(import.meta.url);

export interface ExportOptions extends TimelineOptions {
  /** For `halprof`: compress each chunk. */
  compress?: boolean;
}

/** Yields the output piece by piece. The caller may keep each piece. */
export type Exporter = (
  source: CaptureSource,
  options: ExportOptions,
) => AsyncIterable<string | Uint8Array>;

interface Format {
  load: () => Exporter;
  /** Whether it may be shown in a terminal. */
  text: boolean;
  /** Whether it honours a `Selection`. The others convert a capture whole. */
  selects: boolean;
}

export const FORMATS = {
  perfetto: {
    load: () => load<typeof perfettoModule>('./perfetto.js').exportPerfetto,
    text: false,
    selects: true,
  },
  csv: { load: () => load<typeof csvModule>('./csv.js').exportCsv, text: true, selects: true },
  ireeprof: {
    load: () => load<typeof ireeprofModule>('./ireeprof.js').exportIreeprof,
    text: false,
    selects: false,
  },
  'ireeperf-jsonl': {
    load: () => load<typeof ireeperfJsonlModule>('./ireeperf-jsonl.js').exportIreeperf,
    text: true,
    selects: false,
  },
  halprof: {
    load: () => load<typeof halprofModule>('./halprof.js').exportHalprof,
    text: false,
    selects: false,
  },
} satisfies Record<string, Format>;

export type ExportFormat = keyof typeof FORMATS;
