import { analyze } from '../analysis/passes.js';
import type { Diff, DiffOptions } from '../analysis/diff/diff.js';
import type { Summary, SummaryOptions } from '../analysis/summary.js';
import { FORMATS, TABLE_NAMES, type ExportFormat, type ExportOptions } from '../export/formats.js';
import {
  checkOutput,
  runExporter,
  writeFolder,
  writePieces,
  type Output,
} from '../export/output.js';
import { invalid } from '../base/errors.js';
import type { NameOptions } from '../base/short-name.js';
import { CHUNK_TYPES } from '../format/generated/layouts.js';
import type { ChunkType, Records } from '../format/generated/records.js';
import { unknownChoice } from '../base/near-miss.js';
import type { Completeness } from '../model/problems.js';
import { decodeRecords } from '../format/record-codec.js';
import type { CaptureSource } from '../model/chunk.js';
import { SELECTION_KEYS } from '../model/selection.js';
import { outlineOf } from '../model/outline.js';
import { openSource } from '../read/open-source.js';
import lazy from './lazy.cjs';
import { threadsFor } from './slice-threads.js';

/** What the ids in a record are scoped to. */
export interface RecordScope {
  sessionId: number;
  /** Unique in its session; 0 for records of the whole session. */
  processId: number;
}

export type CaptureRecord<T extends ChunkType> = Records[T] & RecordScope & { pid: number | null };

export type CaptureChunk = {
  [T in ChunkType]: RecordScope & {
    type: T;
    sequence: number;
    /** Records of this type that were lost just before these. */
    droppedRecords: number;
    file: string;
    offset: number;
    records: Records[T][];
  };
}[ChunkType];

function checkKeys(options: object, ...more: string[]): void {
  const known = [...SELECTION_KEYS, 'onProgress', ...more];
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown) throw invalid(unknownChoice('option', unknown, known));
}

function checkChoice(what: string, given: string, table: object): void {
  if (Object.hasOwn(table, given)) return;
  throw invalid(unknownChoice(what, String(given), Object.keys(table)));
}

/** One or more files, as they were when opened. Each method reads them anew, in bounded memory. */
export class Capture {
  /** @internal */
  readonly source: CaptureSource;

  /** @internal */
  static async open(paths: string | readonly string[]): Promise<Capture> {
    return new Capture(await openSource(paths));
  }

  /** @internal */
  constructor(source: CaptureSource) {
    this.source = source;
  }

  /** What `halprof summary --json` prints. */
  async summary(options: SummaryOptions = {}): Promise<Summary> {
    checkKeys(options, 'by');
    const { source } = this;
    return (await analyze(source, options, await threadsFor(source, options))).summary;
  }

  /** What `halprof diff --json` prints, with this capture as the one from before. */
  async diff(after: Capture, options: DiffOptions = {}): Promise<Diff> {
    if (!(after instanceof Capture)) {
      throw invalid(`diff takes a capture from openCapture, not ${String(after)}`);
    }
    checkKeys(options, 'failAbove');
    const { diffSources } = lazy.diff();
    return diffSources(this.source, after.source, options);
  }

  /** Writes the summary as one self-contained HTML page. */
  async report(output: Output, options: SummaryOptions & NameOptions = {}): Promise<Completeness> {
    checkKeys(options, 'by', 'fullNames');
    const { source } = this;
    await checkOutput(output, source.files);
    const { reportPage } = lazy.reportPage();
    const { page, summary } = await reportPage(source, options, await threadsFor(source, options));
    await writePieces([page], output);
    return { complete: summary.complete, problems: summary.problems };
  }

  /** Every intact chunk of a known type, once, in file order. `summary` reports any others. */
  async *chunks(): AsyncGenerator<CaptureChunk, void> {
    for await (const item of this.source.read()) {
      if (item.type === 'damage' || item.type === 'unknown') continue;
      const { type, processId, droppedRecords, file, offset } = item;
      const sequence = item.restates || item.sequence;
      const [sessionId, records] = [Number(item.sessionId), decodeRecords(type, item.payload)];
      const chunk = { type, sessionId, processId, sequence, droppedRecords, file, offset, records };
      yield chunk as CaptureChunk;
    }
  }

  /** Every record of one type, in file order, as it was recorded. */
  async *records<T extends ChunkType>(type: T): AsyncGenerator<CaptureRecord<T>, void> {
    checkChoice('record type', type, CHUNK_TYPES);
    const { sessions } = await outlineOf(this.source);
    for await (const item of this.source.read({ types: new Set([type]) })) {
      if (item.type === 'damage') continue;
      const { processId } = item;
      const process = sessions.get(item.sessionKey)?.processes.get(processId);
      for (const record of decodeRecords(type, item.payload)) {
        const pid = 'pid' in record ? record.pid : (process?.pid ?? null);
        yield Object.assign(record, { sessionId: Number(item.sessionId), processId, pid });
      }
    }
  }

  /** Writes the capture in another format. */
  async export(
    format: ExportFormat,
    output: Output,
    options: ExportOptions = {},
  ): Promise<Completeness> {
    checkChoice('format', format, FORMATS);
    checkKeys(options, 'compress', 'table', 'fullNames');
    const { table } = options;
    if (table !== undefined && !TABLE_NAMES.includes(table)) {
      throw invalid(unknownChoice('table', String(table), TABLE_NAMES));
    }
    if (table && format !== 'csv') throw invalid(`only csv takes a table, not ${format}`);
    if (options.compress && format !== 'halprof') {
      throw invalid(`only halprof can be compressed, not ${format}`);
    }
    const selected = SELECTION_KEYS.find((key) => options[key] !== undefined);
    if (selected && !FORMATS[format].selects) {
      throw invalid(`${format} converts a capture whole, so it cannot select by ${selected}`);
    }
    const { source } = this;
    await checkOutput(output, source.files);
    const entry = FORMATS[format];
    if ('load' in entry)
      return runExporter(entry.load()(source, options), (pieces) => writePieces(pieces, output));
    if (typeof output !== 'string')
      throw invalid(`${format} is a folder of files: give its path, not a stream`);
    return runExporter(entry.loadFolder()(source, options), (pieces) =>
      writeFolder(pieces, output, source.files),
    );
  }

  /** Closing twice is safe. */
  close(): Promise<void> {
    return this.source.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
