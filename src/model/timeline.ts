import {
  DispatchEventWord,
  HostExecutionEventWord,
  LaunchSampleWord,
  QueueDeviceEventWord,
} from '../format/generated/words.js';
import type { ChunkType } from '../format/generated/records.js';
import {
  BULK_TYPES,
  type CaptureSource,
  type Chunk,
  type Damage,
  type ReadOptions,
} from './chunk.js';
import { Ledger } from './ledger.js';
import type { StepTest } from './range-names.js';
import { Ranges } from './ranges.js';
import { Scopes } from './scopes.js';
import { Selector, type Selection } from './selection.js';
import { SpanDecoder, type DecodedChunk } from './span-decoder.js';
import { Submissions } from './submissions.js';
import { outlineOf, type Outline } from './outline.js';
import { outsideWindow } from './outside-window.js';

export interface TimelineOptions extends Selection {
  /** Called after each chunk with the fraction read so far, from 0 to 1. */
  onProgress?: ((fraction: number) => void) | undefined;
}

/** Says which chunks are one reading's to decode, where several share a capture. */
export interface Share {
  /** Whether the chunk that `take` will get next is its own. */
  readonly ownsNext: boolean;
  /** Is given each chunk as it comes, and returns whether it was its own. */
  take(chunk: Chunk): boolean;
}

interface ChunksOptions extends Pick<ReadOptions, 'unverified'> {
  /** The chunks of others come without spans, and if they are `BULK_TYPES` maybe without records. */
  share?: Share;
  /** They nearly repeat the dispatches, so by default they are decompressed only where needed. */
  readsQueueEvents?: boolean;
  onDamage?: (damage: Damage) => void;
}

export type { DecodedChunk };

/** What passes need of a timeline, which a live session has too. */
export type TimelineView = Pick<Timeline, 'scopes' | 'selector' | 'ranges'>;

const RANGE_WORDS: Partial<Record<ChunkType, number>> = {
  'dispatch-events': DispatchEventWord.rangeId,
  'host-execution-events': HostExecutionEventWord.rangeId,
  'launch-samples': LaunchSampleWord.rangeId,
};

/** One reading of a capture, which names its events and puts them on one clock. */
export class Timeline {
  readonly scopes: Scopes;
  readonly selector: Selector;
  readonly ranges: Ranges;
  /** Complete once `chunks` has ended. */
  readonly ledger: Ledger;
  private readonly decoder: SpanDecoder;
  private readonly submissions = new Submissions((damage) => this.ledger.addDamage(damage));

  private constructor(
    private readonly source: CaptureSource,
    private readonly outline: Outline,
    private readonly options: TimelineOptions,
    isStep: StepTest | undefined,
  ) {
    this.scopes = new Scopes(outline);
    this.selector = new Selector(options, this.scopes.symbols);
    this.ranges = new Ranges(this.selector, isStep);
    this.decoder = new SpanDecoder(this.scopes, this.selector, true, this.submissions);
    this.ledger = new Ledger(this.scopes, () => this.decoder.dispatchTimings);
  }

  /** The ranges that pass `isStep` become the `step` of all that lies inside them. */
  static async open(
    source: CaptureSource,
    options: TimelineOptions = {},
    isStep?: StepTest,
  ): Promise<Timeline> {
    return new Timeline(source, await outlineOf(source), options, isStep);
  }

  /** See `SpanDecoder`. */
  get dispatchTimings(): Float64Array {
    return this.decoder.dispatchTimings;
  }

  /** May be called once. */
  async *chunks(options: ChunksOptions = {}): AsyncGenerator<DecodedChunk, void> {
    const { onDamage, readsQueueEvents, share, unverified } = options;
    const { source, scopes, selector } = this;
    const defer = readsQueueEvents ? undefined : 'queue-events';
    const skips: ReadOptions['skips'] = (chunk, bounds) =>
      (share?.ownsNext === false && BULK_TYPES.has(chunk.type)) ||
      (selector.windowed &&
        bounds !== undefined &&
        outsideWindow(chunk.type, bounds, scopes.process(chunk).session, scopes, selector));
    const { files } = this.outline;
    for await (const chunk of source.read({ files, defer, skips, unverified })) {
      this.options.onProgress?.(source.bytesRead / source.totalBytes);
      if (chunk.type === 'damage') {
        this.ledger.addDamage(chunk);
        onDamage?.(chunk);
        continue;
      }
      const process = scopes.process(chunk);
      this.ledger.add(chunk, process);
      if (chunk.type === 'unknown') continue;
      scopes.define(chunk, process);
      // Decoded even if not selected, because invalid times bear on completeness.
      const decoded =
        (share?.take(chunk) ?? true)
          ? this.decoder.decode(chunk, process)
          : this.decoder.passOver(chunk, process);
      if (!selector.hasProcess(process)) continue;
      if (chunk.type === 'range-events') this.ranges.add(chunk, process);
      else if (chunk.type === 'queue-events') this.submissions.add(chunk, process);
      if (selector.byRange) this.selectByRange(decoded);
      yield decoded;
    }
  }

  /** A queue operation cites no range, so it is kept if it started while its thread was in one. */
  private selectByRange(decoded: DecodedChunk): void {
    const { ranges } = this;
    const word = RANGE_WORDS[decoded.chunk.type];
    for (const spans of new Set([decoded.spans, decoded.kernels])) {
      spans?.filter((i) => {
        const { words, record, startNs, submitNs } = spans;
        if (word !== undefined)
          return (
            ranges.at(decoded.process, words, record[i] + word, submitNs[i])?.selected ?? false
          );
        const threadId = words[record[i] + QueueDeviceEventWord.threadId];
        return ranges.threads.selects(decoded.process, threadId, startNs[i]);
      });
    }
    if (decoded.kernels?.count === 0) decoded.kernels = undefined;
  }
}
