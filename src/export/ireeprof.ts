import type { CaptureSource } from '../model/chunk.js';
import type { Problem } from '../model/problems.js';
import { ireeBytes, toIree } from '../read/ireeprof/convert.js';
import {
  IREE_FILE_HEADER_BYTES,
  RecordType,
  encodeFileHeader,
  encodeHeader,
  headLength,
} from '../read/ireeprof/headers.js';
import type { ExportOptions } from './formats.js';
import { problemsOf } from './problems-of.js';
import { IreeView } from './iree/records.js';

/** The header's `file_length`. It takes a reading of its own, because the output may be a pipe. */
async function statedLength(
  view: IreeView,
  onProgress: (fraction: number) => void,
): Promise<number> {
  let length = IREE_FILE_HEADER_BYTES;
  let ended = 0;
  for await (const { header, layout, payload } of view.records(onProgress)) {
    length += headLength(header) + (layout ? ireeBytes(layout, payload) : payload.bytes.length);
    if (header.recordType === RecordType.SessionEnd) ended = length;
  }
  // IREE's own sink counts only as far as the last end.
  return view.verbatim ? ended : length;
}

export async function* exportIreeprof(
  source: CaptureSource,
  { onProgress }: ExportOptions,
): AsyncGenerator<Uint8Array, Problem[]> {
  const view = await IreeView.open(source);
  yield encodeFileHeader(view.minor, await statedLength(view, (part) => onProgress?.(part / 2)));
  for await (const { header, layout, payload } of view.records((part) =>
    onProgress?.((1 + part) / 2),
  )) {
    const bytes = layout ? toIree(layout, payload) : payload.bytes;
    yield Buffer.concat([encodeHeader(header, bytes.length), bytes]);
  }
  return problemsOf(source);
}
