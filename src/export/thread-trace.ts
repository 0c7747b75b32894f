// A folder for AMD's ROCprof Trace Decoder: traces and code objects, unchanged and named as rocprofv3
// names them, and an index with what the decoder must be told besides.
import { precondition } from '../base/errors.js';
import { ensure } from '../base/maps.js';
import { TraceFlag } from '../format/generated/words.js';
import { ABSENT } from '../format/layout.js';
import { decodeRecords } from '../format/record-codec.js';
import { baseOf } from '../format/words.js';
import type { CaptureSource } from '../model/chunk.js';
import type { Problem } from '../model/problems.js';
import { Timeline, type TimelineOptions } from '../model/timeline.js';
import type { FilePiece } from './output.js';

/** A process that has traces. */
interface Traced {
  /** From each traced executable to the target that it ran on. */
  targets: Map<bigint, string>;
  folder: string;
  traces: object[];
  codeObjects: Map<bigint, object>;
}

/**
 * Finds the processes that have traces, by index. It takes a reading of its own, because a
 * file has code objects before the traces that show which of them are needed.
 */
async function findTraced(source: CaptureSource): Promise<Map<number, Traced>> {
  const timeline = await Timeline.open(source);
  const all = new Map<number, Traced>();
  for await (const { chunk, process } of timeline.chunks()) {
    if (chunk.type !== 'executable-traces') continue;
    for (const { executableId, device } of decodeRecords(chunk.type, chunk.payload)) {
      const folder = `process_${all.size + 1}_pid_${process.pid ?? 0}/`;
      const empty = (): Traced => ({
        targets: new Map(),
        folder,
        traces: [],
        codeObjects: new Map(),
      });
      const { gfxTarget } = timeline.scopes.device(process.session, device ?? ABSENT).identity;
      // The name is part of a path, and a capture can hold anything there.
      ensure(all, process.index, empty).targets.set(
        executableId,
        /^\w{1,32}/.exec(gfxTarget ?? '')?.[0] ?? 'gpu',
      );
    }
  }
  if (all.size === 0) {
    throw precondition(
      'the capture has no thread trace: take one with `record --trace-kernel GLOB`',
    );
  }
  // Ids are a process's own, so several processes need a folder each.
  if (all.size === 1) for (const traced of all.values()) traced.folder = '';
  return all;
}

export async function* exportThreadTrace(
  source: CaptureSource,
  { onProgress }: TimelineOptions,
): AsyncGenerator<FilePiece, Problem[]> {
  const all = await findTraced(source);
  const timeline = await Timeline.open(source, { onProgress });
  const { scopes } = timeline;
  for await (const { chunk, process } of timeline.chunks()) {
    const traced = all.get(process.index);
    if (!traced) continue;
    const { targets, folder, traces, codeObjects } = traced;
    const whole = (file: string, bytes: Uint8Array): FilePiece => ({
      file: folder + file,
      piece: Buffer.from(bytes),
      last: true,
    });
    const describe = (id: bigint, facts: object): object =>
      Object.assign(
        ensure(codeObjects, id, () => ({ id: String(id) })),
        facts,
      );
    if (chunk.type === 'executable-code-objects') {
      for (const { executableId, codeObjectId, data } of decodeRecords(chunk.type, chunk.payload)) {
        if (!targets.has(executableId)) continue;
        const file = `${targets.get(executableId)}_code_object_id_${codeObjectId}.out`;
        describe(codeObjectId, { file });
        yield whole(file, data);
      }
    } else if (chunk.type === 'executable-code-object-loads') {
      for (const load of decodeRecords(chunk.type, chunk.payload)) {
        if (!targets.has(load.executableId)) continue;
        const loadAddress = `0x${BigInt.asUintN(64, load.loadDelta).toString(16)}`;
        describe(load.codeObjectId, { loadAddress, loadSize: Number(load.loadSize) });
      }
    } else if (chunk.type === 'executable-traces') {
      for (const trace of decodeRecords(chunk.type, chunk.payload)) {
        const { device, shaderEngine, flags } = trace;
        const dispatch = String(trace.dispatchEventId || trace.traceId);
        const file = `${device ?? 0}_shader_engine_${shaderEngine}_${dispatch}.att`;
        const { low, high } = baseOf(trace.executableId);
        const key = Uint32Array.of(low, high, trace.functionOrdinal ?? ABSENT);
        traces.push({
          file,
          kernel: scopes.symbols.name(scopes.symbolAt(process, key, 0)),
          device,
          dispatch,
          shaderEngine,
          truncated: (flags & TraceFlag.TraceTruncated) !== 0,
          overlapped: (flags & TraceFlag.TraceOverlapped) !== 0,
        });
        yield whole(file, trace.data);
      }
    }
  }
  for (const { folder, traces, codeObjects } of all.values()) {
    const index = { traces, codeObjects: [...codeObjects.values()] };
    yield { file: `${folder}index.json`, piece: `${JSON.stringify(index, null, 2)}\n`, last: true };
  }
  return timeline.ledger.accounts().problems;
}
