import type { CaptureSource, Damage } from './chunk.js';
import { Ledger } from './ledger.js';
import { Ranges } from './ranges.js';
import { Scopes } from './scopes.js';
import { Selector, type Selection } from './selection.js';
import { SpanDecoder, type Step } from './span-decoder.js';
import { Submissions } from './submissions.js';
import { outlineOf, type Outline } from './outline.js';

export interface TimelineOptions extends Selection {
  /** Called after each chunk with the fraction read so far, from 0 to 1. */
  onProgress?: ((fraction: number) => void) | undefined;
}

export type { Step };

/** One reading of a capture, which names its events and puts them on one clock. */
export class Timeline {
  readonly scopes: Scopes;
  readonly selector: Selector;
  readonly ranges: Ranges;
  /** Complete once `steps` has ended. */
  readonly ledger: Ledger;
  private readonly decoder: SpanDecoder;
  private readonly submissions = new Submissions();

  private constructor(
    private readonly source: CaptureSource,
    private readonly outline: Outline,
    private readonly options: TimelineOptions,
  ) {
    this.scopes = new Scopes(outline);
    this.selector = new Selector(options, this.scopes.symbols);
    this.ranges = new Ranges(this.selector);
    this.decoder = new SpanDecoder(this.scopes, this.selector, this.submissions);
    this.ledger = new Ledger(this.scopes, () => this.decoder.dispatchTimings);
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
      scopes.define(chunk, process);
      // Decoded even if not selected, because invalid times bear on completeness.
      const step = this.decoder.decode(chunk, process);
      if (!this.selector.hasProcess(process)) continue;
      if (chunk.type === 'range-events') this.ranges.add(chunk, process);
      else if (chunk.type === 'queue-events') this.submissions.add(chunk, process);
      yield step;
    }
  }
}
