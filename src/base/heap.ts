/** A binary heap. `first` is the item that no other comes `before`. */
export class Heap<T> {
  private readonly items: T[] = [];

  constructor(private readonly before: (a: T, b: T) => boolean) {}

  get first(): T | undefined {
    return this.items.at(0);
  }

  push(item: T): void {
    const { items } = this;
    let at = items.length;
    for (let parent; at > 0 && this.before(item, items[(parent = (at - 1) >> 1)]); at = parent) {
      items[at] = items[parent];
    }
    items[at] = item;
  }

  removeFirst(): void {
    const last = this.items.pop() as T;
    if (this.items.length === 0) return;
    this.items[0] = last;
    this.firstChanged();
  }

  /** Restores the order after `first` was changed in place. */
  firstChanged(): void {
    const { items } = this;
    const [item] = items;
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && this.before(items[child + 1], items[child])) child++;
      if (!this.before(items[child], item)) break;
      items[at] = items[child];
    }
    items[at] = item;
  }
}
