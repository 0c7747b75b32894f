// A capture as the records of one .ireeprof. The binary and the JSON lines are both written from it,
// so `ireeperf-jsonl` says what IREE's own tool would say of our `ireeprof`.
import type { CaptureSource, Chunk, UnknownChunk } from '../../model/chunk.js';
import {
  CHUNK_FLAG_TRUNCATED,
  RecordType,
  decodeHeader,
  type IreeHeader,
} from '../../read/ireeprof/headers.js';
import { CONTENT_TYPE_PREFIX, IREE_LAYOUTS, type IreeLayout } from '../../read/ireeprof/layouts.js';
import { bundleOf, minorVersionOf } from '../../read/ireeprof/sessions.js';
import { outlineOf, type Outline } from '../../model/outline.js';
import { Timeline } from '../../model/timeline.js';
import type { ChunkType } from '../../format/generated/records.js';
import { DispatchEventWord as Word } from '../../format/generated/words.js';
import { ABSENT } from '../../format/layout.js';
import type { Problem } from '../../model/problems.js';
import { decodeRecords, encodeRecords, type Payload } from '../../format/record-codec.js';
import { Definitions } from './definitions.js';
import { Renumbering } from './renumber.js';

/**
 * Starts the content type of a chunk that IREE does not know. Its tools report such a chunk and
 * carry on.
 */
const OUR_PREFIX = 'application/vnd.halprof.';
const EMPTY: Payload = { count: 0, stride: 0, bytes: new Uint8Array() };

export interface IreeRecord {
  sessionKey: bigint;
  header: IreeHeader;
  /** With a layout, `payload` holds our records, and otherwise IREE's bytes. It is only borrowed. */
  layout: IreeLayout | undefined;
  payload: Payload;
}

const newHeader = (
  sessionId: bigint,
  contentType: string,
  droppedRecords = 0,
  truncated = false,
): IreeHeader => ({
  recordType: RecordType.Chunk,
  contentType,
  name: 'halprof',
  sessionId,
  streamId: 0n,
  eventId: 0n,
  executableId: 0n,
  commandBufferId: 0n,
  device: ABSENT,
  queue: ABSENT,
  chunkFlags: truncated ? CHUNK_FLAG_TRUNCATED : 0n,
  droppedRecords: BigInt(droppedRecords),
  statusCode: 0,
});

/**
 * A chunk's IREE header, or nothing if the chunk has no place in an .ireeprof and reports no loss.
 */
function headerOf(chunk: Chunk | UnknownChunk): IreeHeader | undefined {
  const shared = IREE_LAYOUTS.has(chunk.type);
  const contentType = (shared ? CONTENT_TYPE_PREFIX : OUR_PREFIX) + chunk.type;
  if (chunk.ireeHeader) {
    const header = decodeHeader(chunk.ireeHeader);
    return shared ? { ...header, contentType } : header;
  }
  // Launch samples are kernel times that IREE has no record for, so they count as dropped.
  const leftOut = chunk.type === 'launch-samples' ? chunk.payload.count : 0;
  const lossy = chunk.truncated || leftOut > 0;
  const header = newHeader(chunk.sessionId, contentType, chunk.droppedRecords + leftOut, lossy);
  const session = { ...header, contentType: `${CONTENT_TYPE_PREFIX}session` };
  if (chunk.type === 'session-begin') return { ...session, recordType: RecordType.SessionBegin };
  if (chunk.type !== 'session-end') return shared || lossy ? header : undefined;
  const [{ statusCode }] = decodeRecords(chunk.type, chunk.payload);
  return { ...session, recordType: RecordType.SessionEnd, statusCode };
}

/** IREE keeps a dispatch's device and queue in its chunk's header, and knows of no timing flaws. */
function splitDispatches({ count, stride, bytes }: Payload): [Partial<IreeHeader>, Payload][] {
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, (count * stride) / 4);
  const queues = new Map<string, number[]>();
  for (let at = 0; at < words.length; at += stride / 4) {
    // Zero ticks keep a dispatch with a timing flaw out of IREE's statistics.
    if (words[at + Word.source] >>> 16) words.fill(0, at + Word.startTick, at + Word.endTick + 2);
    const key = `${words[at + Word.device]} ${words[at + Word.queue]}`;
    const starts = queues.get(key) ?? [];
    if (starts.push(at) === 1) queues.set(key, starts);
  }
  return [...queues.values()].map((starts) => {
    const part = new Uint8Array(starts.length * stride);
    starts.forEach((at, i) => part.set(bytes.subarray(at * 4, at * 4 + stride), i * stride));
    const place = { device: words[starts[0] + Word.device], queue: words[starts[0] + Word.queue] };
    return [place, { count: starts.length, stride, bytes: part }];
  });
}

/** One of our chunks as IREE's, each with what its header must say. Traces go one to a chunk. */
function split(
  type: ChunkType,
  payload: Payload,
  definitions: Definitions,
): [Partial<IreeHeader>, Payload][] {
  if (payload.count > 0 && type === 'dispatch-events') {
    return splitDispatches(payload).map(([{ device = ABSENT, queue = ABSENT }, part]) => [
      { device, queue, streamId: definitions.streamOf(device, queue) },
      part,
    ]);
  }
  if (type !== 'executable-traces') return [[{}, payload]];
  // IREE fails on a trace chunk that holds no trace.
  if (payload.count === 0) return [[{ contentType: OUR_PREFIX + type }, payload]];
  return decodeRecords(type, payload).map((trace) => {
    const { streamId, dispatchEventId: eventId, executableId, commandBufferId } = trace;
    const [device, queue] = [trace.device ?? ABSENT, trace.queue ?? ABSENT];
    const header = { streamId, eventId, executableId, commandBufferId, device, queue };
    return [header, encodeRecords(type, [trace])];
  });
}

/** Renumbers and completes the chunks of one pass. */
class Translator {
  private readonly renumbering: Renumbering;
  private readonly definitions = new Definitions();

  constructor(outline: Outline) {
    this.renumbering = new Renumbering(outline);
  }

  *translate(chunk: Chunk | UnknownChunk, record: IreeRecord): Generator<IreeRecord, void> {
    const { definitions } = this;
    const { sessionKey, layout } = record;
    let header = this.renumbering.header(chunk, record.header);
    if (!layout || chunk.type === 'unknown') {
      yield { ...record, header };
      return;
    }
    const whole = this.renumbering.payload(chunk);
    if (chunk.format === 'halprof') definitions.fillStreams(chunk.type, whole);
    const parts =
      chunk.format === 'halprof' ? split(chunk.type, whole, definitions) : [[{}, whole] as const];
    for (const [fields, payload] of parts) {
      header = { ...header, ...fields };
      for (const [type, missing] of definitions.before(chunk.type, payload, header.streamId)) {
        const defining = newHeader(header.sessionId, CONTENT_TYPE_PREFIX + type);
        yield { sessionKey, header: defining, layout: IREE_LAYOUTS.get(type), payload: missing };
      }
      const ours = header.contentType.startsWith(OUR_PREFIX);
      yield { sessionKey, header, layout: ours ? undefined : layout, payload };
      header = { ...header, chunkFlags: 0n, droppedRecords: 0n };
    }
  }
}

const onlyIree = ({ sessions }: Outline): boolean =>
  [...sessions.values()].every(({ format }) => format === 'ireeprof');

/** The problems that a reader of the records alone would not find again. */
function hiddenProblems(problems: Problem[], fromIree: boolean, skipped: boolean): Problem[] {
  const unended = problems.some(({ code }) => code === 'SESSION_NOT_ENDED');
  return problems.filter(({ code }) => {
    if (code === 'FILE_TRUNCATED') return !unended;
    // Unless bytes were skipped, it is the records themselves that look damaged.
    if (code === 'FILE_DAMAGED') return skipped;
    if (fromIree) return code === 'CHUNKS_MISSING';
    return !['RECORDS_DROPPED', 'SESSION_FAILED', 'SESSION_NOT_ENDED'].includes(code);
  });
}

export class IreeView {
  /** The minor version of the .ireeprof format to write. */
  readonly minor: number;
  /** The capture is one .ireeprof, or was made from one, and is given back as it was. */
  readonly verbatim: boolean;

  private constructor(
    private readonly source: CaptureSource,
    private readonly outline: Outline,
    /** The problems that no record would show. */
    private readonly problems: Problem[],
  ) {
    const sessions = [...outline.sessions];
    const bundles = new Set(sessions.map(([key]) => bundleOf(key)));
    this.verbatim = onlyIree(outline) && bundles.size === 1 && problems.length === 0;
    this.minor = minorVersionOf(this.verbatim ? (sessions[0][1].begin?.writer ?? '') : '');
  }

  static async open(source: CaptureSource): Promise<IreeView> {
    const timeline = await Timeline.open(source);
    let skipped = false;
    for await (const decoded of timeline.chunks({
      readsQueueEvents: true,
      onDamage: ({ code }) => (skipped ||= code === 'FILE_DAMAGED'),
    }))
      void decoded;
    const { problems } = timeline.ledger.accounts();
    const outline = await outlineOf(source);
    return new IreeView(source, outline, hiddenProblems(problems, onlyIree(outline), skipped));
  }

  /** Every pass yields the same records. */
  async *records(onProgress?: (fraction: number) => void): AsyncGenerator<IreeRecord, void> {
    const { source, outline } = this;
    const translator = this.verbatim ? undefined : new Translator(outline);
    let last = { sessionKey: 0n, header: newHeader(0n, '') };
    for await (const chunk of source.read({ files: outline.files })) {
      onProgress?.(source.bytesRead / source.totalBytes);
      if (chunk.type === 'damage') continue;
      const header = headerOf(chunk);
      if (!header) continue;
      const layout = IREE_LAYOUTS.get(chunk.type);
      const kept = layout || (chunk.type === 'unknown' && chunk.ireeHeader);
      const record = {
        sessionKey: chunk.sessionKey,
        header,
        layout,
        payload: kept ? chunk.payload : EMPTY,
      };
      for (const part of translator?.translate(chunk, record) ?? [record]) yield (last = part);
    }
    if (this.problems.length === 0) return;
    // Marked as truncated, so that no reader takes the file for complete.
    const header = newHeader(last.header.sessionId, `${OUR_PREFIX}problems`, 0, true);
    const payload = { ...EMPTY, bytes: Buffer.from(JSON.stringify(this.problems)) };
    yield { sessionKey: last.sessionKey, header, layout: undefined, payload };
  }
}
