/** A word of this many bits is a small integer to V8. */
const WORD_BITS = 30;

/** The (session key, sequence) pairs met so far, at about one bit each. */
export class SeenChunks {
  private readonly sessions = new Map<bigint, Map<number, number>>();

  /** Notes a chunk, and returns whether it is new. */
  add(sessionKey: bigint, sequence: number): boolean {
    let words = this.sessions.get(sessionKey);
    if (!words) this.sessions.set(sessionKey, (words = new Map<number, number>()));
    const index = Math.floor(sequence / WORD_BITS);
    const bit = 1 << (sequence % WORD_BITS);
    const word = words.get(index) ?? 0;
    words.set(index, word | bit);
    return (word & bit) === 0;
  }
}
