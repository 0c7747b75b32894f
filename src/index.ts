export { HalprofError, type Status } from './format/errors.js';

export { openCapture } from './capture/open-capture.js';
export type { Capture, CaptureChunk, CaptureRecord } from './capture/capture.js';
export type { Selection } from './capture/selection.js';
export type { Summary, SummaryOptions } from './analysis/summary.js';
export type { Diff, DiffOptions } from './analysis/diff/diff.js';
export type { ExportFormat, ExportOptions } from './export/formats.js';
