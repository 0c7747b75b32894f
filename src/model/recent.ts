import type { Process } from './scopes.js';

export type Key = number | bigint;

/** A map by process and id that forgets its oldest entries. */
export class Recent<T> {
  private young: Map<Key, T>[] = [];
  private old: Map<Key, T>[] = [];
  private size = 0;

  /** It remembers at least the latest `capacity` entries, unless it is aged sooner. */
  constructor(private readonly capacity: number) {}

  get(process: Process, key: Key): T | undefined {
    return this.young[process.index]?.get(key) ?? this.old[process.index]?.get(key);
  }

  set(process: Process, key: Key, value: T): void {
    this.ageBeyond(this.capacity);
    this.size++;
    (this.young[process.index] ??= new Map()).set(key, value);
  }

  ageBeyond(size: number): void {
    if (this.size > size) [this.old, this.young, this.size] = [this.young, [], 0];
  }

  /** One process's entries. */
  *values(process: Process): Generator<T> {
    for (const maps of [this.old, this.young]) yield* maps[process.index]?.values() ?? [];
  }

  forget({ index }: Process): void {
    this.size -= this.young[index]?.size ?? 0;
    // eslint-disable-next-line @typescript-eslint/no-array-delete -- the others keep their places
    for (const maps of [this.young, this.old]) delete maps[index];
  }

  delete(process: Process, key: Key): void {
    if (this.young[process.index]?.delete(key)) this.size--;
    else this.old[process.index]?.delete(key);
  }
}
