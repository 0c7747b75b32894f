// Reads the shape and the build of each kernel of a chunk, in place in either format.
import { valueIn } from '../base/id-table.js';
import type { Key, KeyTable } from '../base/key-table.js';
import {
  HostExecutionEventWord as HostWord,
  LaunchSampleWord as SampleWord,
} from '../format/generated/words.js';
import { viewOf } from '../format/layout.js';
import type { Builds } from './builds.js';
import type { Chunk, DispatchRecords } from './chunk.js';
import { OwnDispatches } from './dispatch-shortcuts.js';
import type { DecodedChunk } from './span-decoder.js';
import type { Spans } from './spans.js';
import type { Extent } from './timed-events.js';

export interface Shape {
  /** In workgroups. Each is null if it was not recorded. */
  grid: Extent | null;
  workgroup: Extent | null;
}

type ShapeRecords = Pick<DispatchRecords, 'view' | 'stride' | 'executableAt' | 'shapeAt'>;

function recordsOf({ type, payload, unconverted }: Chunk): ShapeRecords {
  if (type === 'dispatch-events') return unconverted ?? new OwnDispatches(payload);
  const [executable, shape] =
    type === 'launch-samples'
      ? [SampleWord.executableId, SampleWord.workgroupCount]
      : [HostWord.executableId, HostWord.workgroupCount];
  const { bytes, stride } = payload;
  return { view: viewOf(bytes), stride, executableAt: 4 * executable, shapeAt: 4 * shape };
}

/**
 * Fills `ids` with each kernel's number in `table`. Its key is the kernel's id, its build (0 without
 * `builds`), its grid and its workgroup. test/bench/summary.js protects this.
 */
export function numberShapes(
  { chunk, process }: DecodedChunk,
  { count, record, kernel }: Spans,
  table: KeyTable,
  ids: Int32Array,
  builds?: Builds,
): void {
  const { view, stride, executableAt, shapeAt } = recordsOf(chunk);
  const executables = builds?.tableOf(process);
  // `record` counts words of our layout, which an .ireeprof's records are not in.
  const bytesPerWord = (4 * stride) / chunk.payload.stride;
  for (let i = 0; i < count; i++) {
    const start = (record[i] * bytesPerWord + 0.5) | 0;
    let build = 0;
    if (builds && executables) {
      const low = view.getInt32(start + executableAt, true);
      const high = view.getInt32(start + executableAt + 4, true);
      build = valueIn(executables.slots, low, high, 0);
      if (build < 0) build = builds.addUnhashed(process, low, high);
    }
    const at = start + shapeAt;
    ids[i] = table.idOf(
      kernel[i],
      build,
      view.getInt32(at, true),
      view.getInt32(at + 4, true),
      view.getInt32(at + 8, true),
      view.getInt32(at + 12, true),
      view.getInt32(at + 16, true),
      view.getInt32(at + 20, true),
    );
  }
}

const extentOf = (words: number[]): Extent | null =>
  words.includes(0) ? null : (words.map((word) => word >>> 0) as Extent);

/** Of a key that `numberShapes` made. */
export const shapeOf = (key: Key): Shape => ({
  grid: extentOf(key.slice(2, 5)),
  workgroup: extentOf(key.slice(5)),
});

/** Equal for equal shapes. */
export const shapeKey = ({ grid, workgroup }: Shape): string =>
  `${grid?.join() ?? ''} ${workgroup?.join() ?? ''}`;
