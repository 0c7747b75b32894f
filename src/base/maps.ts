/** The value of `key`, which `make` supplies if there is none yet. */
export function ensure<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: NoInfer<K>,
  make: () => NoInfer<V>,
): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/** Removes and returns the oldest values, until `kept` are left. */
export function takeOldest<K, V>(map: Map<K, V>, kept: number): V[] {
  const taken = [];
  for (const [key, value] of map) {
    if (map.size <= kept) break;
    map.delete(key);
    taken.push(value);
  }
  return taken;
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<K, V>(values: Iterable<V>, key: (value: V, i: number) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  let i = 0;
  for (const value of values) ensure(groups, key(value, i++), () => []).push(value);
  return groups;
}
