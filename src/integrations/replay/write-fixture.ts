import path from 'node:path';
import { checkBytes } from '../hip/context.js';
import { Allocation } from '../hip/memory.js';
import type { Triple } from '../hip/shape.js';
import { checkOptions } from '../../options/check.js';
import { checkPath, toUint64, type Uint64 } from '../../options/values.js';
import { allocFile, checkArgumentBytes, inPieces, makeFolder, writePieces } from './fixture.js';
import { parseManifest, POINTER_BYTES } from './manifest.js';

export interface FixtureOptions {
  /** The kernel's symbol. */
  kernel: string;
  /** In blocks. */
  grid: Triple;
  block: Triple;
  sharedBytes?: number | undefined;
  /** The packed arguments, with the original addresses in them. */
  args: ArrayBufferView;
  /** Device memory, which is read as it is now, or bytes and their address. Its index is its id. */
  allocations?: readonly (Allocation | { address: Uint64; data: ArrayBufferView })[] | undefined;
  /** By default, every aligned 8 bytes of `args` that hold an address inside an allocation. */
  pointers?:
    readonly { argsOffset: number; allocation: number; offset?: number | undefined }[] | undefined;
}

interface Region {
  address: bigint;
  size: number;
  pieces(): Uint8Array[];
}

function regionOf(given: NonNullable<FixtureOptions['allocations']>[number], i: number): Region {
  if (given instanceof Allocation) {
    const { address, byteLength: size } = given;
    return { address, size, pieces: () => inPieces(size, (at, length) => given.read(at, length)) };
  }
  const data = checkBytes(`writeFixture: allocations[${i}].data`, given.data);
  const address = toUint64(`writeFixture: allocations[${i}].address`, given.address);
  return { address, size: data.length, pieces: () => [data] };
}

function findPointers(args: Buffer, regions: Region[]): NonNullable<FixtureOptions['pointers']> {
  const pointers = [];
  for (let argsOffset = 0; argsOffset + POINTER_BYTES <= args.length; argsOffset += POINTER_BYTES) {
    const value = args.readBigUInt64LE(argsOffset);
    const allocation = regions.findIndex((r) => value >= r.address && value - r.address < r.size);
    if (allocation < 0 || value === 0n) continue;
    pointers.push({ argsOffset, allocation, offset: Number(value - regions[allocation].address) });
  }
  return pointers;
}

/** Writes a fixture for `halprof replay`. What replay would refuse is refused here, unwritten. */
export function writeFixture(folder: string, options: FixtureOptions): void {
  checkPath('writeFixture: its first argument', folder);
  checkOptions('writeFixture', 'FixtureOptions', options);
  const { kernel, grid, block, sharedBytes = 0, allocations = [] } = options;
  const args = Buffer.from(checkBytes('writeFixture: args', options.args));
  checkArgumentBytes('writeFixture: args', args.length);
  const regions = allocations.map(regionOf);
  const text = [
    `kernel ${kernel}`,
    `launch ${[...grid, ...block, sharedBytes].join(' ')}`,
    ...regions.map(({ address, size }, id) => `alloc ${id} 0x${address.toString(16)} ${size}`),
    ...(options.pointers ?? findPointers(args, regions)).map(
      ({ argsOffset, allocation, offset = 0 }) => `pointer ${argsOffset} ${allocation} ${offset}`,
    ),
    '',
  ].join('\n');
  const manifest = path.join(folder, 'manifest.txt');
  parseManifest(manifest, text, args.length);

  makeFolder(folder);
  regions.forEach((region, id) => writePieces(allocFile(folder, String(id)), region.pieces()));
  writePieces(path.join(folder, 'args.bin'), [args]);
  writePieces(manifest, [Buffer.from(text)]);
}
