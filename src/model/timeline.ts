import { decodeRecords } from '../format/record-codec.js';
import type { CaptureSource, Chunk, Damage } from './chunk.js';
import { Ledger } from './ledger.js';
import { Ranges } from './ranges.js';
import { Scopes, type Process } from './scopes.js';
import { Selector, type Selection } from './selection.js';
import { SpanDecoder } from './span-decoder.js';
import type { Spans } from './spans.js';
import { outlineOf, type Outline } from './outline.js';

export interface TimelineOptions extends Selection {
  /** Called after each chunk with the fraction read so far, from 0 to 1. */
  onProgress?: ((fraction: number) => void) | undefined;
}

/** One chunk of a selected process. It and its spans last until the next step. */
export interface Step {
  chunk: Chunk;
  process: Process;
  /** The selected events, if the chunk holds dispatches, host executions or queue operations. */
  spans: Spans | undefined;
}

/** One pass over a capture that names its events and puts them on one clock. */
export class Timeline {
  readonly scopes: Scopes;
  readonly selector: Selector;
  readonly ranges: Ranges;
  readonly decoder: SpanDecoder;
  /** Complete once `steps` has ended. */
  readonly ledger: Ledger;

  private constructor(
    private readonly source: CaptureSource,
    private readonly outline: Outline,
    private readonly options: TimelineOptions,
  ) {
    this.scopes = new Scopes(outline);
    this.selector = new Selector(options, this.scopes.symbols);
    this.ranges = new Ranges(this.selector);
    this.decoder = new SpanDecoder(this.scopes, this.selector);
    this.ledger = new Ledger(this.decoder);
  }

  static async open(source: CaptureSource, options: TimelineOptions = {}): Promise<Timeline> {
    return new Timeline(source, await outlineOf(source), options);
  }

  /** May be called once. */
  async *steps(onDamage?: (damage: Damage) => void): AsyncGenerator<Step, void> {
    const { source, scopes } = this;
    for await (const chunk of source.read({ files: this.outline.files })) {
      this.options.onProgress?.(source.bytesRead / source.totalBytes);
      if (chunk.type === 'damage') {
        this.ledger.addDamage(chunk);
        onDamage?.(chunk);
        continue;
      }
      const process = scopes.process(chunk);
      this.ledger.add(chunk, process);
      if (chunk.type === 'unknown') continue;
      if (chunk.type === 'executable-functions') {
        for (const record of decodeRecords(chunk.type, chunk.payload)) {
          scopes.define(process, record);
        }
      }
      // Decoded even if not selected, because invalid times bear on completeness.
      const spans = this.decoder.decode(chunk, process);
      if (!this.selector.hasProcess(process)) continue;
      if (chunk.type === 'range-events') this.ranges.add(chunk, process);
      yield { chunk, process, spans };
    }
  }
}
