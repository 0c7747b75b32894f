/** Work reaches a device within this many launches or ranges of its own, or is joined to none. */
const REMEMBERED = 1 << 16;

/** A map by id that keeps at least its latest `REMEMBERED` entries, and at most twice as many. */
export class Recent<T> {
  private young = new Map<number, T>();
  private old = new Map<number, T>();

  get(id: number): T | undefined {
    return this.young.get(id) ?? this.old.get(id);
  }

  set(id: number, value: T): void {
    if (this.young.size === REMEMBERED) [this.old, this.young] = [this.young, new Map<number, T>()];
    this.young.set(id, value);
  }
}
