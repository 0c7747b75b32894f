// Sorts by numbers that are nearly in order already, as times are. test/bench/summary.js protects it.
import { dispose, F64s, I32s, larger, List, newValues, newZeros, smaller } from './memory.wasm';
import { fillWithIndices } from './vectors.wasm';

/** An index that belongs further back than this starts a new run. */
const MAX_MOVES = 8;
/** With more steps back than one in this many, spreading the keys out first is the faster way. */
const STEPS_PER_DESCENT = 16;
/** So it is with more runs than this, if they overlap far: merging would move each index many times. */
const FEW_RUNS = 8;
const PROBES = 64;

/** Whether keys that lie an eighth of all apart are often out of order. */
function overlapFar(keys: F64s, order: I32s, count: i32): bool {
  const step = count / PROBES;
  let inverted = 0;
  for (let probe = PROBES / 8; probe < PROBES; probe++)
    inverted += i32(keys[order[probe * step]] < keys[order[(probe - PROBES / 8) * step]]);
  return inverted > PROBES / 16;
}

/** Puts the indices roughly in order, by which of many equal stretches each key lies in. */
function spread(keys: F64s, order: I32s, count: i32): void {
  let least = Infinity;
  let most = -Infinity;
  for (let i = 0; i < count; i++) {
    least = smaller(least, keys[order[i]]);
    most = larger(most, keys[order[i]]);
  }
  const stretches = 2 * count;
  const scale = ((stretches - 1) as f64) / (most - least);
  const next = newZeros<i32>(stretches + 1);
  const places = newValues<i32>(count);
  const old = newValues<i32>(count);
  for (let i = 0; i < count; i++) {
    const stretch = min(((keys[order[i]] - least) * scale) as i32, stretches - 1);
    places[i] = stretch;
    old[i] = order[i];
    next[stretch + 1] += 1;
  }
  for (let stretch = 1, sum = 0; stretch < stretches; stretch++) {
    sum += next[stretch];
    next[stretch] = sum;
  }
  for (let i = 0; i < count; i++) {
    const at = next[places[i]];
    next[places[i]] = at + 1;
    order[at] = old[i];
  }
  dispose(next);
  dispose(places);
  dispose(old);
}

/** Sorts what is only a little out of place. Fills `starts` with those of the sorted runs, and returns how many. */
function findRuns(keys: F64s, order: I32s, count: i32, starts: I32s): i32 {
  let runs = 1;
  let start = 0;
  let highest = -Infinity;
  starts[0] = 0;
  for (let next = 0; next < count; next++) {
    const index = order[next];
    const key = keys[index];
    if (key >= highest) highest = key;
    else if (next - start > MAX_MOVES && keys[order[next - MAX_MOVES - 1]] > key) {
      start = next;
      starts[runs++] = start;
      highest = key;
    } else {
      let at = next;
      for (; at > start && keys[order[at - 1]] > key; at--) order[at] = order[at - 1];
      order[at] = index;
    }
  }
  return runs;
}

/** Only the part where the two runs overlap moves. */
function merge(keys: F64s, order: I32s, from: i32, middle: i32, end: i32, spare: I32s): void {
  const firstKey = keys[order[middle]];
  let out = from;
  for (let high = middle; out < high;) {
    const probe = (out + high) >>> 1;
    if (keys[order[probe]] <= firstKey) out = probe + 1;
    else high = probe;
  }
  const count = middle - out;
  memory.copy(spare.addressOf(0), order.addressOf(out), 4 * count);
  let i = 0;
  // Which run is next is a coin toss, so it is found by arithmetic and not by a branch.
  for (let j = middle; i < count && j < end; out++) {
    const left = spare[i];
    const right = order[j];
    const takesRight = i32(keys[right] < keys[left]);
    order[out] = left ^ ((left ^ right) & -takesRight);
    j += takesRight;
    i += 1 - takesRight;
  }
  memory.copy(order.addressOf(out), spare.addressOf(i), 4 * (count - i));
}

/** Sorts the first `count` indices in `order` by their keys, which are not NaN. Equal keys keep their order. */
export function sortByKey(keys: F64s, order: I32s, count: i32): void {
  let descents = 0;
  for (let i = 1; i < count; i++) descents += i32(keys[order[i]] < keys[order[i - 1]]);
  if (descents === 0) return;
  const isJumbled =
    descents > count / STEPS_PER_DESCENT || (descents > FEW_RUNS && overlapFar(keys, order, count));
  if (isJumbled) spread(keys, order, count);
  const starts = newValues<i32>(count / MAX_MOVES + 2);
  const spare = newValues<i32>(count);
  const runs = findRuns(keys, order, count, starts);
  starts[runs] = count;
  for (let width = 1; width < runs; width *= 2) {
    for (let run = width; run < runs; run += 2 * width)
      merge(keys, order, starts[run - width], starts[run], starts[min(runs, run + width)], spare);
  }
  dispose(starts);
  dispose(spare);
}

/** Sorts structs by their first field, which is an `f64`. */
export function sortByFirstField<T>(list: List<T>): void {
  const count = list.length;
  const keys = newValues<f64>(count);
  const order = newValues<i32>(count);
  const old = new List<T>();
  old.append(list, 0);
  for (let i = 0; i < count; i++) keys[i] = load<f64>(changetype<usize>(list.at(i)));
  fillWithIndices(order, count);
  sortByKey(keys, order, count);
  for (let i = 0; i < count; i++) if (order[i] !== i) list.copyFrom(old, order[i], i, 1);
  dispose(keys);
  dispose(order);
  old.free();
}
