// Finds the typed records in the payload of an IREE chunk.
import { viewOf } from '../../format/layout.js';
import { getLength } from './headers.js';
import type { IreeLayout, Trailer } from './layouts.js';

export const trailerBytes = (view: DataView, record: number, trailer: Trailer): number =>
  trailer.elementBytes *
  (trailer.wide
    ? getLength(view, record + trailer.theirs)
    : view.getUint32(record + trailer.theirs, true));

/** Where each sound record of one payload starts. One index serves a whole pass. */
export class RecordIndex {
  starts = new Uint32Array(1024);
  count = 0;
  /** The trailing bytes of those records. */
  heapBytes = 0;
  /** Whether the records follow each other, and each is just as long as its struct. */
  packed = false;

  /** Walks a payload by IREE's rules. Returns how many of its bytes are sound records. */
  scan(layout: IreeLayout, payload: Uint8Array): number {
    const view = viewOf(payload);
    const most = Math.floor(payload.length / layout.size);
    if (most > this.starts.length) this.starts = new Uint32Array(Math.ceil(most * 1.25));
    this.count = this.heapBytes = 0;
    this.packed = false;
    return layout.trailers.length > 0
      ? this.walkVariable(layout, view, 0)
      : this.walk(layout, view);
  }

  /** Follows a `scan` that stopped short, at `bad`, and adds the intact records after the flaw. */
  salvage(layout: IreeLayout, payload: Uint8Array, bad: number): void {
    const view = viewOf(payload);
    this.packed = false;
    if (layout.trailers.length === 0) {
      // A wrong length may have led the walk astray. Writers use one length, so try the likely ones.
      const first = this.count > 0 ? view.getUint32(0, true) : layout.size;
      const strides = [layout.size, first];
      const [plain, longer] = strides.map((stride) => this.keepEvery(view, stride));
      if (plain >= longer) this.keepEvery(view, layout.size);
      return;
    }
    // Either the record's length is wrong, or the counts of what trails it are.
    while (bad + layout.size <= payload.length) {
      const next = [view.getUint32(bad, true), this.span(layout, view, bad)]
        .map((length) => bad + length)
        .find((at) => at >= bad + layout.size && this.soundSpan(layout, view, at) > 0);
      if (next === undefined) return;
      bad = this.walkVariable(layout, view, next);
    }
  }

  /** A fixed-size record may be longer than its struct. This loop is on the hot path. */
  private walk({ size }: IreeLayout, view: DataView): number {
    const { starts } = this;
    const end = view.byteLength;
    let at = 0;
    let count = 0;
    // Stepping by what is expected, not by what was read, lets the processor load ahead.
    for (; at + size <= end && view.getInt32(at, true) === size; at += size) starts[count++] = at;
    this.packed = at === end;
    while (at + size <= end) {
      const length = view.getUint32(at, true);
      if (length < size || at + length > end) break;
      starts[count++] = at;
      at += length;
    }
    this.count = count;
    return at;
  }

  private keepEvery(view: DataView, stride: number): number {
    this.count = 0;
    for (let at = 0; at + stride <= view.byteLength; at += stride) {
      if (view.getUint32(at, true) === stride) this.starts[this.count++] = at;
    }
    return this.count;
  }

  private walkVariable(layout: IreeLayout, view: DataView, at: number): number {
    for (let span; (span = this.soundSpan(layout, view, at)) > 0; at += span) {
      this.starts[this.count++] = at;
      this.heapBytes += span - layout.size;
    }
    return at;
  }

  /** A record's bytes, going by its counts. */
  private span({ size, trailers }: IreeLayout, view: DataView, at: number): number {
    return trailers.reduce((sum, trailer) => sum + trailerBytes(view, at, trailer), size);
  }

  /** The same, or 0 unless its length agrees and it fits. A trace's length leaves out its data. */
  private soundSpan(layout: IreeLayout, view: DataView, at: number): number {
    if (at + layout.size > view.byteLength) return 0;
    const span = this.span(layout, view, at);
    const length = layout.type === 'executable-traces' ? layout.size : span;
    return view.getUint32(at, true) === length && at + span <= view.byteLength ? span : 0;
  }
}
