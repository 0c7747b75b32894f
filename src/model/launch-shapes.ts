// The shape of each kernel of a chunk.
import type { Key } from '../base/key-cache.js';
import {
  DispatchEventWord as DispatchWord,
  HostExecutionEventWord as HostWord,
  LaunchSampleWord as SampleWord,
} from '../format/generated/words.js';
import type { Chunk } from './chunk.js';
import type { Spans } from './spans.js';
import type { Extent } from './timed-events.js';

export interface Shape {
  /** In workgroups. Each is null if it was not recorded. */
  grid: Extent | null;
  workgroup: Extent | null;
}

/** A column for each word of a `Key`. */
export type KeyColumns = [
  Int32Array,
  Int32Array,
  Int32Array,
  Int32Array,
  Int32Array,
  Int32Array,
  Int32Array,
  Int32Array,
];

/** Where a chunk of kernels has its executable ids, and its three workgroup counts with their sizes. */
export function launchWordsOf({ type }: Chunk): { executable: number; shape: number } {
  if (type === 'dispatch-events')
    return { executable: DispatchWord.executableId, shape: DispatchWord.workgroupCount };
  return type === 'launch-samples'
    ? { executable: SampleWord.executableId, shape: SampleWord.workgroupCount }
    : { executable: HostWord.executableId, shape: HostWord.workgroupCount };
}

/** Each kernel's id, its number in `builds`, its grid and its workgroup. */
export function shapeColumns(chunk: Chunk, kernels: Spans, builds: Int32Array): KeyColumns {
  const { shape } = launchWordsOf(chunk);
  const extents = [0, 1, 2, 3, 4, 5].map((word) => kernels.column(shape + word));
  return [kernels.kernel, builds, ...extents] as KeyColumns;
}

const extentOf = (words: number[]): Extent | null =>
  words.includes(0) ? null : (words.map((word) => word >>> 0) as Extent);

/** Of a key from `shapeColumns`. */
export const shapeOf = (key: Key): Shape => ({
  grid: extentOf(key.slice(2, 5)),
  workgroup: extentOf(key.slice(5)),
});

/** Equal for equal shapes. */
export const shapeKey = ({ grid, workgroup }: Shape): string =>
  `${grid?.join() ?? ''} ${workgroup?.join() ?? ''}`;
