/** Finds the first match of a `*`-free pattern at or after `from`, and returns where it ends. */
type Finder = (text: Uint8Array, from: number) => number;

const ANY_BYTE = 0x3f;

const matchesAt = (part: Uint8Array, text: Uint8Array, at: number): boolean =>
  part.every((byte, i) => byte === ANY_BYTE || byte === text[at + i]);

/** Shift-and: bit i of the state says that the part's first i + 1 bytes end here. It never backs up. */
function finder(part: Uint8Array): Finder {
  const words = Math.ceil(part.length / 32);
  const masks = new Uint32Array(256 * words);
  part.forEach((wanted, i) => {
    for (let byte = 0; byte < 256; byte++) {
      if (wanted === ANY_BYTE || wanted === byte) masks[byte * words + (i >> 5)] |= 1 << i;
    }
  });
  return (text, from) => {
    const state = new Uint32Array(words);
    for (let at = from; at < text.length; at++) {
      for (let word = 0, carry = 1; word < words; word++) {
        const before = state[word];
        state[word] = ((before << 1) | carry) & masks[text[at] * words + word];
        carry = before >>> 31;
      }
      if (state[words - 1] & (1 << (part.length - 1))) return at + 1;
    }
    return -1;
  };
}

/**
 * Compiles a glob as IREE reads it: it matches a whole name, `*` is any run of bytes and `?` is one
 * byte. Matching takes time linear in the name's length, and any number of wildcards is allowed.
 */
export function compileGlob(pattern: string): (name: string) => boolean {
  const [head, ...rest] = pattern.split('*').map((part) => Buffer.from(part));
  const tail = rest.pop();
  const middle = rest.filter((part) => part.length > 0).map(finder);
  return (name) => {
    const text = Buffer.from(name);
    if (!tail) return text.length === head.length && matchesAt(head, text, 0);
    const end = text.length - tail.length;
    if (end < head.length || !matchesAt(head, text, 0) || !matchesAt(tail, text, end)) return false;
    const body = text.subarray(0, end);
    let at = head.length;
    return middle.every((find) => (at = find(body, at)) >= 0);
  };
}
