// Names addresses from the symbol table of a 64-bit little-endian ELF file.
import fs from 'node:fs';
import { LIBRARY_HASH_BYTES } from '../generated/protocol.js';

const MAGIC = Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1]);
/** Byte offsets in Elf64_Ehdr, Elf64_Shdr and Elf64_Sym. */
const HEADER = { sections: 0x28, sectionCount: 0x3c };
const SECTION = { type: 4, offset: 0x18, length: 0x20, link: 0x28, BYTES: 64 };
const SYMBOL = { name: 0, info: 4, value: 8, length: 16, BYTES: 24 };
const [SHT_SYMTAB, SHT_DYNSYM, STT_FUNC, STB_LOCAL] = [2, 11, 2, 0];

/** A framework's library has a million symbols, so its table is read a block at a time. */
const BLOCK_BYTES = SYMBOL.BYTES << 15;
const MAX_NAME_BYTES = 4096;

/** Bytes past the end of the file read as zeros. */
function readAt(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  fs.readSync(fd, bytes, 0, length, position);
  return bytes;
}

const wideAt = (bytes: Buffer, at: number): number =>
  bytes.readUInt32LE(at + 4) * 2 ** 32 + bytes.readUInt32LE(at);

/** FNV-1a, as hal/producer/code_map.cc takes it. */
function hashOf(bytes: Buffer): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return hash >>> 0;
}

/** The index of the first of the `sorted` numbers that is at least `value`. */
function firstFrom(sorted: readonly number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function namesIn(fd: number, header: Buffer, sorted: readonly number[]): Map<number, string> {
  const count = header.readUInt16LE(HEADER.sectionCount);
  const headers = readAt(fd, wideAt(header, HEADER.sections), count * SECTION.BYTES);
  const sections = Array.from({ length: count }, (_, i) => headers.subarray(i * SECTION.BYTES));
  const ofType = (type: number): Buffer | undefined =>
    sections.find((section) => section.readUInt32LE(SECTION.type) === type);
  // Stripping leaves only the symbols that other libraries link to.
  const table = ofType(SHT_SYMTAB) ?? ofType(SHT_DYNSYM);
  const strings = table && sections.at(table.readUInt32LE(SECTION.link));
  if (!table || !strings) return new Map();

  const nameOffsets = new Map<number, number>();
  const [lowest, highest] = [sorted[0], sorted[sorted.length - 1]];
  const start = wideAt(table, SECTION.offset);
  const end = Math.min(start + wideAt(table, SECTION.length), fs.fstatSync(fd).size);
  for (let position = start; position < end; position += BLOCK_BYTES) {
    const block = readAt(fd, position, Math.min(BLOCK_BYTES, end - position));
    const view = new DataView(block.buffer, block.byteOffset, block.length);
    for (let at = 0; at + SYMBOL.BYTES <= block.length; at += SYMBOL.BYTES) {
      const info = block[at + SYMBOL.info];
      if ((info & 0xf) !== STT_FUNC) continue;
      const from = Number(view.getBigUint64(at + SYMBOL.value, true));
      if (from > highest) continue;
      const to = from + Number(view.getBigUint64(at + SYMBOL.length, true));
      if (to <= lowest) continue;
      for (let i = firstFrom(sorted, from); i < sorted.length && sorted[i] < to; i++) {
        if (info >> 4 !== STB_LOCAL || !nameOffsets.has(sorted[i]))
          nameOffsets.set(sorted[i], block.readUInt32LE(at + SYMBOL.name));
      }
    }
  }
  const nameAt = (offset: number): string =>
    readAt(fd, wideAt(strings, SECTION.offset) + offset, MAX_NAME_BYTES)
      .toString()
      .split('\0', 1)[0];
  return new Map([...nameOffsets].map(([address, offset]) => [address, nameAt(offset)]));
}

/**
 * The symbol of the function around each of `addresses` that is in one. Undefined unless `file` can
 * be read and has this `StackFrame.libraryHash`.
 */
export function functionsAt(
  file: string,
  hash: number,
  addresses: Iterable<number>,
): Map<number, string> | undefined {
  let fd;
  try {
    // Opening a pipe would block.
    if (!fs.statSync(file).isFile()) return undefined;
    fd = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    const header = readAt(fd, 0, LIBRARY_HASH_BYTES);
    if (hashOf(header) !== hash || !MAGIC.equals(header.subarray(0, MAGIC.length)))
      return undefined;
    return namesIn(
      fd,
      header,
      [...addresses].sort((a, b) => a - b),
    );
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) fs.closeSync(fd);
  }
}
