import { CHUNK_HEADROOM_BYTES } from '../../format/chunk-encoder.js';
import { HalprofError, STATUS_NAMES } from '../../base/errors.js';
import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import type { ChunkType, DeviceRecord } from '../../format/generated/records.js';
import { TRAITS } from '../../model/generated/traits.js';
import { RELEASED_SOURCE, SAMPLER_SOURCE, SDK_SOURCE } from '../generated/protocol.js';
import { CHUNK_TYPE_OF_ID } from '../../format/record-codec.js';
import type { LogEntry } from '../native/log-entries.js';
import { counted } from '../../model/problems.js';
import { type Batch, type SourceReport } from '../native/addon.js';
import { admit } from './admission.js';
import { OWN_PROCESS, pendingChunk, type PendingChunk } from './pending-chunk.js';
import { launchAccounts } from './launch-accounts.js';
import type { Observations } from './empty-capture.js';
import type { ProblemLog } from './problem-log.js';
import { metadataChunks } from './metadata-chunks.js';
import { producerProblems } from './producer-problems.js';
import { ProducerState, type Surroundings } from './producer-state.js';
import { StackNames } from './stack-names.js';

/** Room for the backlog's largest batch with its heap. What is never written takes no memory. */
const SPARE_BYTES = 3 << 20;

interface TakenBatch extends Batch, Pick<PendingChunk, 'recycle'> {
  buffer: Buffer;
}

/** Whether records of this type can have come only from a user of the C API. */
function showsApiUse(type: ChunkType, report: SourceReport | undefined): boolean {
  if (type === 'range-events') return !report?.usesRoctx;
  return report?.hsaLoaded
    ? ['host-execution-events', 'launch-counts'].includes(type)
    : // A HIP call that finds no GPU is recorded, and ROCr never starts.
      !['threads', 'api-calls'].includes(type);
}

/** Turns what the collector holds into the session's chunks, in the order that readers need. */
export class BacklogReader {
  /** The producer that stands for this process's JavaScript threads. */
  readonly sdk: ProducerState;
  readonly observed: Observations = {
    connected: false,
    hsaLoaded: false,
    queues: 0,
    apiRecords: 0,
    hostExecutions: 0,
  };
  readonly #around: Surroundings;
  readonly #problems: ProblemLog;
  readonly #ownQueues = new Set<bigint>();
  readonly #sources = new Map<number, ProducerState>();
  readonly #stackNames = new StackNames();
  readonly #writtenDevices = new Set<DeviceRecord>();
  /** Fresh buffers cost page faults and collections, and wait long to be freed (test/bench/record.js). */
  readonly #spares: Buffer[] = [];

  constructor(around: Surroundings, problems: ProblemLog) {
    this.#around = around;
    this.#problems = problems;
    this.sdk = this.#sourceOf({ source: SDK_SOURCE, pid: process.pid });
  }

  /**
   * Cuts the backlog and yields it: metadata, then events, then `extra`, then the samples that
   * bracket them. A batch leaves the backlog only when it is asked for. With `last`, the rings
   * have been sealed.
   */
  *collect(last: boolean, extra: () => Iterable<PendingChunk> = () => []): Generator<PendingChunk> {
    const { backend, excuses } = this.#around;
    const reports = backend.cut();
    if (reports.at(-1)?.source === RELEASED_SOURCE) {
      for (const problem of producerProblems(reports.pop() ?? {}, '', 0))
        this.#problems.report(problem);
    }
    yield* this.#metadata(reports);
    const reportOf = new Map(reports.map((report) => [report.source, report]));
    let batch = this.#take();
    for (; batch && batch.source !== SAMPLER_SOURCE; batch = this.#take()) {
      yield* this.#events(batch, reportOf.get(batch.source));
    }
    for (const report of reports) yield* this.#conclude(report, last);
    yield* extra();
    for (const problem of excuses.read()) this.#problems.report(problem);
    yield* this.#problems.chunks();
    for (; batch; batch = this.#take()) yield* this.#events(batch, reportOf.get(batch.source));
    for (const report of reports) if (report.gone) yield* this.#forget(report);
  }

  #take(): TakenBatch | undefined {
    const spares = this.#spares;
    const spare = spares.pop() ?? Buffer.allocUnsafeSlow(SPARE_BYTES);
    const { backend, settings } = this.#around;
    const types = Uint8Array.from(settings.sink.unkeptTypes ?? [], (type) => CHUNK_TYPES[type].id);
    const batch = backend.take(CHUNK_HEADROOM_BYTES, spare, types);
    if (batch && !batch.buffer)
      return { ...batch, buffer: spare, recycle: () => void spares.push(spare) };
    spares.push(spare);
    return batch as TakenBatch | undefined;
  }

  /** Yields the process's last chunk, which lets a sink forget it too. */
  *#forget(report: SourceReport): Generator<PendingChunk> {
    const { processId, unfinished } = this.#sourceOf(report);
    this.#sources.delete(report.source);
    if (!report.greeted || processId === OWN_PROCESS) return;
    const type = 'unfinished-dispatches';
    const stride = CHUNK_TYPES[type].layout.size;
    const payload = { count: unfinished.length / stride, stride, bytes: unfinished };
    yield { type, processId, payload, dropped: 0, endsProcess: true };
  }

  #sourceOf({ source: id, pid }: Pick<SourceReport, 'source' | 'pid'>): ProducerState {
    const source =
      this.#sources.get(id) ?? new ProducerState(id, pid, this.#around, this.#ownQueues);
    this.#sources.set(id, source);
    return source;
  }

  /** Disconnects a producer, and reports why at once: the collector may never mention it again. */
  #cutOff(source: ProducerState, fault: HalprofError): void {
    this.#around.backend.cutOff(source.id, STATUS_NAMES.indexOf(fault.code), fault.message);
    for (const problem of producerProblems({ fault }, source.label, 0))
      this.#problems.report(problem);
  }

  *#metadata(reports: SourceReport[]): Generator<PendingChunk> {
    // Reading the logs can add devices, which must be written first.
    const logs = reports.map((report): [ProducerState, LogEntry[]] => {
      const [source, entries] = [this.#sourceOf(report), [] as LogEntry[]];
      try {
        source.readLog(report.metadata, entries);
      } catch (error) {
        if (!(error instanceof HalprofError)) throw error;
        this.#cutOff(source, error);
      }
      const frames = entries.flatMap((entry) =>
        entry.type === 'stack-frames' ? entry.record : [],
      );
      this.#stackNames.name(frames, source.pid);
      return [source, entries];
    });
    const { records, queuesPerDevice } = this.#around.devices;
    const fresh = records.filter((record) => !this.#writtenDevices.has(record));
    for (const record of fresh) this.#writtenDevices.add(record);
    if (fresh.length > 0) yield pendingChunk('devices', 0, fresh);
    const queues = fresh.flatMap((record) =>
      Array.from(
        { length: queuesPerDevice },
        (_, queue) => this.sdk.declareQueue(records.indexOf(record), queue) ?? [],
      ).flat(),
    );
    for (const [source, entries] of logs) {
      yield* metadataChunks(
        source.processId,
        source === this.sdk ? [...queues, ...entries] : entries,
      );
    }
  }

  *#events(batch: TakenBatch, report: SourceReport | undefined): Generator<PendingChunk> {
    const type = CHUNK_TYPE_OF_ID.get(batch.type);
    const source = this.#sources.get(batch.source);
    if (!type) return;
    const bytes = batch.buffer.subarray(CHUNK_HEADROOM_BYTES, CHUNK_HEADROOM_BYTES + batch.length);
    let payload = {
      count: batch.count,
      stride: CHUNK_TYPES[type].layout.size,
      bytes: bytes as Uint8Array,
    };
    let [dropped, filtered] = [TRAITS[type].incidental ? 0 : batch.dropped, batch.filtered];
    const processId = source?.processId ?? 0;
    if (source && source !== this.sdk) {
      const admitted = admit(type, payload, source, this.#around.settings.filter);
      payload = admitted.payload;
      dropped += admitted.malformed;
      filtered += admitted.filtered;
      source.untimedCopies += admitted.untimedCopies;
      if (admitted.malformed > 0) {
        const message = `${source.label} recorded events on a device that it never registered`;
        this.#problems.report({ code: 'RECORDS_MALFORMED', message });
      }
      if (showsApiUse(type, report)) this.observed.apiRecords += batch.count;
      yield* metadataChunks(processId, admitted.queues);
    } else if (source && !['range-events', 'clock-correlations', 'threads'].includes(type)) {
      this.observed.apiRecords += batch.count;
    }
    if (type === 'host-execution-events') this.observed.hostExecutions += payload.count;
    // The launch counts are taken before the chunk is yielded, because it is encoded in place.
    const launches = report?.hsaLoaded
      ? []
      : [...launchAccounts(type, processId, payload, { dropped, filtered }, this.#problems)];
    if (payload.count > 0 || dropped > 0)
      yield { type, processId, payload, dropped, inPlace: true, recycle: batch.recycle };
    if (type === 'dispatch-events') yield* filteredCount(processId, filtered);
    yield* launches;
  }

  /** Yields a producer's unfinished dispatches, and notes what else its report says. */
  *#conclude(report: SourceReport, last: boolean): Generator<PendingChunk> {
    const source = this.#sourceOf(report);
    const type = 'unfinished-dispatches';
    const stride = CHUNK_TYPES[type].layout.size;
    const listed = { count: report.unfinished.length / stride, stride, bytes: report.unfinished };
    const { payload, filtered, queues } = admit(type, listed, source, this.#around.settings.filter);
    yield* metadataChunks(source.processId, queues);
    if (Buffer.compare(payload.bytes, source.unfinished) !== 0) {
      source.unfinished = payload.bytes;
      if (!report.gone || source.processId === OWN_PROCESS)
        yield { type, processId: source.processId, payload, dropped: 0 };
    }
    if (last || report.gone) yield* filteredCount(source.processId, filtered);

    const { observed } = this;
    observed.connected ||= report.greeted && source !== this.sdk;
    observed.hsaLoaded ||= report.hsaLoaded;
    if (report.hsaLoaded) observed.queues += source.announcedQueues;
    source.announcedQueues = 0;
    for (const { code, message } of source.problems.splice(0)) {
      this.#problems.report({ code, message: `${source.label}: ${message}` });
    }
    if (source.fault) this.#cutOff(source, source.fault);
    if ((last || report.gone) && source.untimedCopies > 0) {
      const copies = counted(source.untimedCopies, 'copy', 'copies');
      const message = `${source.label} made ${copies} that did not finish or could not be timed`;
      this.#problems.report({ code: 'COPIES_UNTIMED', message });
    }
    for (const problem of producerProblems(report, source.label, payload.count))
      this.#problems.report(problem);
  }
}

function* filteredCount(processId: number, filtered: number): Generator<PendingChunk> {
  if (filtered > 0)
    yield pendingChunk('dispatch-counts', processId, [{ filtered: BigInt(filtered) }]);
}
