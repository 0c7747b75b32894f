// The loops that make and order spans. test/bench/summary.js protects them.
import { F64s, I32s, List, U8s, wideAt, unset } from '../base/memory.wasm';
import { Timing } from './timing';

/** How many spans have a timing that is `worst` or better. */
export function countTimed(timing: U8s, worst: i32, count: i32): i32 {
  let timed = 0;
  for (let i = 0; i < count; i += 16) {
    const found = i8x16.bitmask(i8x16.le_u(timing.vector(i), i8x16.splat(worst as i8)));
    timed += popcnt(found & ((1 << min(16, count - i)) - 1));
  }
  return timed;
}

export function listTimed(timing: U8s, worst: i32, count: i32, into: I32s): void {
  for (let i = 0, listed = 0; i < count; i++) {
    into[listed] = i;
    listed += i32((timing[i] as i32) <= worst);
  }
}

/** What is known of the dispatches that have one device, queue, source and flaw. */
@unmanaged
export class Route {
  /** Nothing else is set until this is. */
  known!: bool;
  queue!: i32;
  source!: i32;
  /** A flaw's, or else that of the dispatches on the piece below. */
  timing!: i32;
  /** A straight piece of the device's clock. Ticks count from the base, as in `DeviceClock`. */
  baseLow!: i32;
  baseHigh!: i32;
  fromTick!: f64;
  toTick!: f64;
  tick!: f64;
  ns!: f64;
  slope!: f64;
  nsPerTick!: f64;
}

@unmanaged
export class DispatchRoutes {
  private readonly routes: List<Route> = new List<Route>();
  /** The columns of the records. */
  startLow: I32s = unset<I32s>();
  startHigh: I32s = unset<I32s>();
  endLow: I32s = unset<I32s>();
  endHigh: I32s = unset<I32s>();
  symbols: I32s = unset<I32s>();
  routeIds: I32s = unset<I32s>();
  /** Those of the spans. */
  kernel: I32s = unset<I32s>();
  queue: I32s = unset<I32s>();
  timing: U8s = unset<U8s>();
  startNs: F64s = unset<F64s>();
  endNs: F64s = unset<F64s>();
  durationNs: F64s = unset<F64s>();
  submitNs: F64s = unset<F64s>();

  constructor() {}

  /** It moves when a higher id is asked for. */
  route(id: i32): Route {
    return this.routes.ensure(id);
  }

  clear(): void {
    this.routes.length = 0;
  }

  /** Completes spans from `first` on, given their `submitNs`, and returns the first that it cannot. */
  run(first: i32, count: i32): i32 {
    for (let i = first; i < count; i++) {
      const route = this.routes.ensure(this.routeIds[i]);
      if (!route.known) return i;
      const startTick = wideAt(this.startLow, this.startHigh, i) as u64;
      const endTick = wideAt(this.endLow, this.endHigh, i) as u64;
      let timing = route.timing;
      if (timing > Timing.DurationOnly) this.durationNs[i] = NaN;
      else if (startTick === 0 || endTick < startTick) {
        timing = startTick === 0 || endTick === 0 ? Timing.Zero : Timing.Reversed;
        this.durationNs[i] = NaN;
      } else {
        const base = load<u64>(changetype<usize>(route), offsetof<Route>('baseLow'));
        const sinceBase = (startTick - base) as i64;
        const ticks = (endTick - startTick) as i64;
        if (ticks < 0 || sinceBase < 0 !== startTick < base) return i;
        const start = sinceBase as f64;
        const end = start + (ticks as f64);
        if (start < route.fromTick || end >= route.toTick) return i;
        const endNs = route.ns + (end - route.tick) * route.slope;
        if (endNs < this.submitNs[i] && timing === Timing.Mapped) return i;
        this.startNs[i] = route.ns + (start - route.tick) * route.slope;
        this.endNs[i] = endNs;
        this.durationNs[i] = (ticks as f64) * route.nsPerTick;
      }
      // As `kernelId`.
      this.kernel[i] = 3 * this.symbols[i] + route.source;
      this.queue[i] = route.queue;
      this.timing[i] = timing as u8;
    }
    return count;
  }
}

/** Fills `into` with each host time's distance from an origin. With `optional`, a time of 0 gives NaN. */
export function nsSinceOrigin(
  low: I32s,
  high: I32s,
  originLow: i32,
  originHigh: i32,
  optional: bool,
  into: F64s,
  count: i32,
): void {
  const TWO_TO_32 = f64x2.splat(4294967296);
  // Taking 2^31 from both low words makes them signed, which converts in one instruction.
  const SIGN = i32x4.splat(i32.MIN_VALUE);
  const fromLow = f64x2.splat((originLow ^ i32.MIN_VALUE) as f64);
  const fromHigh = f64x2.splat(originHigh as f64);
  const blank = i32x4.splat(-i32(optional));
  for (let i = 0; i < count; i += 2) {
    const lows = f64x2.sub(f64x2.convert_low_i32x4_s(v128.xor(low.vector(i), SIGN)), fromLow);
    const highs = f64x2.sub(f64x2.convert_low_i32x4_s(high.vector(i)), fromHigh);
    const zeros = v128.and(blank, i32x4.eq(v128.or(low.vector(i), high.vector(i)), i32x4.splat(0)));
    // All bits set are a NaN.
    const nans = v128.shuffle<u32>(zeros, zeros, 0, 0, 1, 1);
    into.setVector(i, v128.or(f64x2.add(f64x2.mul(highs, TWO_TO_32), lows), nans));
  }
}
