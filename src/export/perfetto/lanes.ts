/** A lane remembers at least this many of its latest slices, so that late ones can fill its gaps. */
const REMEMBERED = 4096;
/** How many lanes are tried from the first, and then how many more in rotation. */
const TRIED = 32;

/** Slices that do not overlap, in order of time. */
class Lane {
  private starts: number[] = [];
  private ends: number[] = [];
  /** The end of the latest slice that was forgotten. */
  private floorNs = -Infinity;

  tryAdd(startNs: number, endNs: number): boolean {
    const { starts, ends } = this;
    let high = starts.length;
    // Most slices come in order.
    let index = high > 0 && starts[high - 1] <= startNs ? high : 0;
    while (index < high) {
      const middle = (index + high) >>> 1;
      if (starts[middle] <= startNs) index = middle + 1;
      else high = middle;
    }
    // At equal times Perfetto goes by file order, so a slice may touch only the one before it.
    if (startNs < (index > 0 ? ends[index - 1] : this.floorNs)) return false;
    if (index < starts.length && endNs >= starts[index]) return false;
    if (index === starts.length) {
      starts.push(startNs);
      ends.push(endNs);
    } else {
      starts.splice(index, 0, startNs);
      ends.splice(index, 0, endNs);
    }
    if (starts.length === 2 * REMEMBERED) {
      this.floorNs = ends[REMEMBERED - 1];
      [this.starts, this.ends] = [starts.slice(REMEMBERED), ends.slice(REMEMBERED)];
    }
    return true;
  }
}

/**
 * Spreads slices over as many tracks as keep them apart. Perfetto takes two slices that overlap on
 * one track for nested, and gives each the other's end.
 */
export class Lanes {
  private readonly lanes: { lane: Lane; track: number }[] = [];
  private turn = 0;

  /** `newTrack` is told how many lanes there are so far. */
  constructor(private readonly newTrack: (count: number) => number) {}

  /** Returns the track for a slice. */
  place(startNs: number, endNs: number): number {
    const { lanes } = this;
    for (let i = 0; i < Math.min(lanes.length, 2 * TRIED); i++) {
      const { lane, track } = lanes[i < TRIED ? i : TRIED + (this.turn++ % (lanes.length - TRIED))];
      if (lane.tryAdd(startNs, endNs)) return track;
    }
    const added = { lane: new Lane(), track: this.newTrack(lanes.length) };
    added.lane.tryAdd(startNs, endNs);
    lanes.push(added);
    return added.track;
  }
}
