// The table of exporters. Each is loaded when it is asked for.
import type { CaptureSource } from '../capture/chunk.js';
import type { TimelineOptions } from '../capture/timeline.js';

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
  load: () => Promise<Exporter>;
  /** Whether it may be shown in a terminal. */
  text: boolean;
  /** Whether it honours a `Selection`. The others convert a capture whole. */
  selects: boolean;
}

export const FORMATS = {
  perfetto: {
    load: async () => (await import('./perfetto.js')).exportPerfetto,
    text: false,
    selects: true,
  },
  csv: { load: async () => (await import('./csv.js')).exportCsv, text: true, selects: true },
  ireeprof: {
    load: async () => (await import('./ireeprof.js')).exportIreeprof,
    text: false,
    selects: false,
  },
  'ireeperf-jsonl': {
    load: async () => (await import('./ireeperf-jsonl.js')).exportIreeperf,
    text: true,
    selects: false,
  },
  halprof: {
    load: async () => (await import('./halprof.js')).exportHalprof,
    text: false,
    selects: false,
  },
} satisfies Record<string, Format>;

export type ExportFormat = keyof typeof FORMATS;
