// Reads a fixture's files, and writes allocations in the same form.
import fs from 'node:fs';
import path from 'node:path';
import { invalid, wrapping } from '../../base/errors.js';
import { MAX_ARGUMENT_BYTES } from '../hip/shape.js';
import { decodeText, lineError, parseManifest, type Manifest } from './manifest.js';

/** An allocation's bytes, in pieces of `PIECE_BYTES`, since it may be more than a Buffer holds. */
export type AllocationBytes = Buffer[];
const PIECE_BYTES = 256 << 20;

export interface Fixture extends Manifest {
  folder: string;
  args: Buffer;
}

export const allocFile = (folder: string, id: string): string =>
  path.join(folder, `alloc-${id}.bin`);

export const inPieces = (
  size: number,
  read: (at: number, length: number) => Buffer,
): AllocationBytes =>
  Array.from({ length: Math.ceil(size / PIECE_BYTES) }, (_, index) =>
    read(index * PIECE_BYTES, Math.min(PIECE_BYTES, size - index * PIECE_BYTES)),
  );

export const sameContents = (a: AllocationBytes, b: AllocationBytes): boolean =>
  a === b || a.every((piece, index) => piece.equals(b[index]));

export function checkArgumentBytes(name: string, length: number): void {
  if (length >= 1 && length <= MAX_ARGUMENT_BYTES) return;
  throw invalid(`${name} must hold 1 to ${MAX_ARGUMENT_BYTES} bytes, and has ${length}`);
}

/** Checks all that can be checked without a GPU. It leaves the allocations on disk. */
export function readFixture(folder: string): Fixture {
  const [file, argsFile] = ['manifest.txt', 'args.bin'].map((name) => path.join(folder, name));
  const read = (name: string): Buffer =>
    wrapping(`cannot read ${name}`, () => fs.readFileSync(name));
  const [text, args] = [decodeText(read(file)), read(argsFile)];
  checkArgumentBytes(argsFile, args.length);
  const manifest = parseManifest(file, text, args.length);
  for (const { line, id, size } of manifest.allocs) {
    const name = allocFile(folder, id);
    const found = wrapping(`${file}:${line}: cannot read ${name}`, () => fs.statSync(name).size);
    if (found !== size) {
      throw lineError(file, line, `size mismatch: alloc ${id} is ${size} bytes, ${name} ${found}`);
    }
  }
  return { ...manifest, folder, args };
}

function withFile<T>(name: string, flags: 'r' | 'w', use: (fd: number) => T): T {
  return wrapping(`cannot ${flags === 'r' ? 'read' : 'write'} ${name}`, () => {
    const fd = fs.openSync(name, flags);
    try {
      return use(fd);
    } finally {
      fs.closeSync(fd);
    }
  });
}

export const readAllocations = ({ folder, allocs }: Fixture): AllocationBytes[] =>
  allocs.map(({ id, size }) =>
    withFile(allocFile(folder, id), 'r', (fd) =>
      inPieces(size, (at, length) => {
        const piece = Buffer.allocUnsafeSlow(length);
        if (fs.readSync(fd, piece, 0, length, at) < length) throw invalid('it has shrunk');
        return piece;
      }),
    ),
  );

export function makeFolder(folder: string): void {
  wrapping(`cannot make ${folder}`, () => fs.mkdirSync(folder, { recursive: true }));
}

export function writePieces(name: string, pieces: readonly Uint8Array[]): void {
  withFile(name, 'w', (fd) => pieces.forEach((piece) => fs.writeFileSync(fd, piece)));
}
