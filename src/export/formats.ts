// The table of exporters. Each is loaded when it is asked for.
import type { NameOptions } from '../base/short-name.js';
import type { CaptureSource } from '../model/chunk.js';
import type { Problem } from '../model/problems.js';
import type { TimelineOptions } from '../model/timeline.js';
import lazy from './lazy.cjs';
import type { FilePiece } from './output.js';

export const TABLE_NAMES = ['kernels', 'ranges', 'calls', 'copies', 'memory', 'metrics'] as const;
export type TableName = (typeof TABLE_NAMES)[number];

export interface ExportOptions extends TimelineOptions, NameOptions {
  /** For `csv`: which table to write. The default is `kernels`. */
  table?: TableName | undefined;
  /** For `halprof`: compress each chunk. */
  compress?: boolean | undefined;
}

/**
 * Yields the output piece by piece, and the caller may keep each piece. Returns the capture's problems,
 * from the ledger of the reading that made the output.
 */
export type Exporter<Piece = string | Uint8Array> = (
  source: CaptureSource,
  options: ExportOptions,
) => AsyncGenerator<Piece, Problem[]>;

type Format = ({ load: () => Exporter } | { loadFolder: () => Exporter<FilePiece> }) & {
  /** Whether it may be shown in a terminal. */
  text: boolean;
  /** Whether it honours a `Selection`. The others convert a capture whole. */
  selects: boolean;
};

export const FORMATS = {
  perfetto: { load: lazy.perfetto, text: false, selects: true },
  chrome: { load: lazy.chrome, text: true, selects: true },
  csv: { load: lazy.csv, text: true, selects: true },
  parquet: { loadFolder: lazy.parquet, text: false, selects: true },
  'thread-trace': { loadFolder: lazy.threadTrace, text: false, selects: false },
  ireeprof: { load: lazy.ireeprof, text: false, selects: false },
  'ireeperf-jsonl': { load: lazy.ireeperfJsonl, text: true, selects: false },
  halprof: { load: lazy.halprof, text: false, selects: false },
} satisfies Record<string, Format>;

export type ExportFormat = keyof typeof FORMATS;
