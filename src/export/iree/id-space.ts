/**
 * Gives the ids of many owners places in one range. An id is kept unless another owner got there
 * first. Ids move in blocks of `2 ** blockBits`, so that millions of events need little memory.
 */
export class IdSpace {
  private readonly owners = new Map<unknown, Map<bigint, bigint>>();
  private readonly taken = new Set<bigint>();
  /** No block from 1 up to this is free. */
  private lowestFree = 1n;

  constructor(private readonly blockBits = 0n) {}

  place(owner: unknown, id: bigint): bigint {
    let blocks = this.owners.get(owner);
    if (!blocks) this.owners.set(owner, (blocks = new Map<bigint, bigint>()));
    const block = id >> this.blockBits;
    let placed = blocks.get(block);
    if (placed === undefined) {
      while (this.taken.has(this.lowestFree)) this.lowestFree++;
      placed = this.taken.has(block) ? this.lowestFree : block;
      blocks.set(block, placed);
      this.taken.add(placed);
    }
    return placed === block ? id : id + ((placed - block) << this.blockBits);
  }
}
