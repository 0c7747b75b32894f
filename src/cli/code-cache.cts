// Loads the bundle that `halprof record` runs, with V8's bytecode for it if that is at hand. Compiling
// it would be a quarter of what a short recording costs (test/bench/record.js). Building, installing and
// packaging write the cache. A recording never does, and without a cache that fits it is only slower.
import type { Script } from 'node:vm';

const fs = process.getBuiltinModule('node:fs');
const vm = process.getBuiltinModule('node:vm');
const { crc32 } = process.getBuiltinModule('node:zlib');

const BUNDLE = `${__dirname}/record-bundle.cjs`;
/** A checksum, and then V8's data. */
const CACHE = `${__dirname}/record-bundle.cache`;
const CHECKSUM_BYTES = 4;

interface Bundle {
  main(args: string[]): Promise<number>;
}

/** V8 checks its own version and flags. It would run damaged data, or that of another source as long. */
const checksum = (source: Buffer, data: Buffer): number =>
  crc32(data, crc32(source, crc32(`${process.version} ${process.arch}`)));

function compile(source: Buffer, cachedData?: Buffer): Script {
  const wrapped = `(function (module, require, __filename) {${source.toString()}\n})`;
  // The cache keeps this name, so it is not the path of the machine that built it.
  return new vm.Script(wrapped, { filename: 'halprof/dist/cli/record-bundle.cjs', cachedData });
}

function cachedDataFor(source: Buffer): Buffer | undefined {
  try {
    const cache = fs.readFileSync(CACHE);
    const data = cache.subarray(CHECKSUM_BYTES);
    return cache.readUInt32LE() === checksum(source, data) ? data : undefined;
  } catch {
    return undefined;
  }
}

function loadRecordBundle(): Bundle & { cached: boolean } {
  const source = fs.readFileSync(BUNDLE);
  const script = compile(source, cachedDataFor(source));
  const bundle = { exports: {} as Bundle };
  (script.runInThisContext() as (...values: unknown[]) => void)(bundle, require, BUNDLE);
  return { ...bundle.exports, cached: script.cachedDataRejected === false };
}

/** Writes the cache for the Node that is running. */
function writeCodeCache(): void {
  const v8 = process.getBuiltinModule('node:v8');
  const source = fs.readFileSync(BUNDLE);
  // V8 compiles a function at its first call, unless it is told otherwise.
  v8.setFlagsFromString('--no-lazy');
  const script = compile(source);
  v8.setFlagsFromString('--lazy');
  const data = script.createCachedData();
  const cache = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), data]);
  cache.writeUInt32LE(checksum(source, data));
  fs.writeFileSync(CACHE, cache);
}

if (require.main === module) writeCodeCache();

export = { loadRecordBundle };
