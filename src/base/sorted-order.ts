// Sorts indices by a column of numbers that is nearly in order already, as times are.
// test/bench/summary.js protects it.

const RUN = 16;

/** Shared by all sorts, which never overlap. */
let spare = new Int32Array(0);

/** The first place from `low` to `high` whose key is above `key`. */
function placeAfter(
  keys: Float64Array,
  order: Int32Array,
  key: number,
  low: number,
  high: number,
): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keys[order[middle]] <= key) low = middle + 1;
    else high = middle;
  }
  return low;
}

function insertionSort(keys: Float64Array, order: Int32Array, from: number, to: number): void {
  for (let next = from + 1; next < to; next++) {
    const index = order[next];
    const key = keys[index];
    let at = next;
    for (; at > from && keys[order[at - 1]] > key; at--) order[at] = order[at - 1];
    order[at] = index;
  }
}

/** Sorts the first `count` indices in `order` by their keys. Equal keys keep their order. */
export function sortByKey(keys: Float64Array, order: Int32Array, count: number): void {
  for (let from = 0; from < count; from += RUN)
    insertionSort(keys, order, from, Math.min(count, from + RUN));
  if (spare.length < count) spare = new Int32Array(count);
  const left = spare;
  for (let width = RUN; width < count; width *= 2) {
    for (let middle = width; middle < count; middle += 2 * width) {
      if (keys[order[middle - 1]] <= keys[order[middle]]) continue;
      // Only the part where two runs overlap has to move.
      let out = placeAfter(keys, order, keys[order[middle]], middle - width, middle);
      const leftCount = middle - out;
      for (let i = 0; i < leftCount; i++) left[i] = order[out + i];
      const end = Math.min(count, middle + width);
      for (let i = 0, j = middle; i < leftCount; out++) {
        if (j < end && keys[order[j]] < keys[left[i]]) order[out] = order[j++];
        else order[out] = left[i++];
      }
    }
  }
}
