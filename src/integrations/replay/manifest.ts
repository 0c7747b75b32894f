// The text of a fixture's manifest.txt. docs/replay.md gives its lines.
import { invalid, type HalprofError } from '../../base/errors.js';
import { shapeFault, UINT32_MAX, type Triple } from '../hip/shape.js';

export const POINTER_BYTES = 8;

interface AllocLine {
  line: number;
  id: string;
  size: number;
}

interface PointerLine {
  line: number;
  argsOffset: number;
  /** An index into `allocs`. */
  alloc: number;
  offset: number;
}

export interface Manifest {
  file: string;
  kernel: string;
  grid: Triple;
  block: Triple;
  sharedBytes: number;
  allocs: AllocLine[];
  pointers: PointerLine[];
}

const FIELDS: Record<string, string[]> = {
  kernel: ['name'],
  launch: ['grid x', 'grid y', 'grid z', 'block x', 'block y', 'block z', 'shared bytes'],
  alloc: ['id', 'original address', 'size'],
  pointer: ['offset in args.bin', 'alloc id', 'offset in that allocation'],
};

export const lineError = (file: string, line: number, message: string): HalprofError =>
  invalid(`${file}:${line}: ${message}`);

/** PowerShell's redirection writes UTF-16. The decoder drops a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const isUtf16 = (first: number): boolean =>
    (bytes[first] === 0xff && bytes[1 - first] === 0xfe) ||
    (bytes[first] > 0 && bytes[1 - first] === 0);
  const encoding = isUtf16(0) ? 'utf-16le' : isUtf16(1) ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

class ManifestLine {
  readonly keyword: string;
  readonly values: string[];

  constructor(
    private readonly file: string,
    readonly number: number,
    text: string,
  ) {
    // `\s` also matches a no-break space and a byte order mark.
    [this.keyword, ...this.values] = text.replace(/\s#.*/, '').trim().split(/\s+/);
  }

  refuse(message: string): never {
    throw lineError(this.file, this.number, message);
  }

  integer(index: number, limit = Number.MAX_SAFE_INTEGER): number {
    const [text, name] = [this.values[index], FIELDS[this.keyword][index]];
    if (!/^(\d+|0x[\da-f]+)$/i.test(text)) {
      this.refuse(`${name} must be a whole number, in decimal or after 0x, not '${text}'`);
    }
    if (BigInt(text) > limit) this.refuse(`${name} overflows: ${text} is more than ${limit}`);
    return Number(text);
  }

  /** An id becomes part of a file's name. */
  id(index: number): string {
    const id = this.values[index];
    if (/^[\w-]+$/.test(id)) return id;
    return this.refuse(`an id is made of letters, digits, _ and -, and '${id}' is not`);
  }
}

function linesOf(file: string, text: string): ManifestLine[] {
  return text.split(/\r*\n|\r/).flatMap((content, index) => {
    const line = new ManifestLine(file, index + 1, content);
    const { keyword, values } = line;
    if (keyword === 'texture' || keyword === 'surface') {
      line.refuse(
        `a kernel that uses a ${keyword} cannot be replayed: a fixture holds only memory`,
      );
    }
    if (!Object.hasOwn(FIELDS, keyword)) return [];
    const fields = FIELDS[keyword];
    if (values.length === fields.length) return line;
    const form = [keyword, ...fields.map((field) => `<${field}>`)].join(' ');
    return line.refuse(`expected '${form}', but ${keyword} has ${values.length} values`);
  });
}

function allocsOf(lines: ManifestLine[]): AllocLine[] {
  const seen = new Map<string, number>();
  return lines.map((line) => {
    const id = line.id(0);
    if (seen.has(id)) line.refuse(`duplicate id: alloc ${id} is already on line ${seen.get(id)}`);
    seen.set(id, line.number);
    // Replay does not use the address, so it may be as `%p` prints it on any system.
    if (!/^(\d{1,20}|(0x)?[\da-f]{1,16})$/i.test(line.values[1])) {
      line.refuse(`original address must be a 64-bit number, not '${line.values[1]}'`);
    }
    const size = line.integer(2);
    if (size === 0) line.refuse('size must be at least 1');
    return { line: line.number, id, size };
  });
}

function pointersOf(
  lines: ManifestLine[],
  allocs: AllocLine[],
  argumentBytes: number,
): PointerLine[] {
  const indices = new Map(allocs.map(({ id }, index) => [id, index]));
  const pointers: PointerLine[] = [];
  for (const line of lines) {
    const [argsOffset, id, offset] = [line.integer(0), line.id(1), line.integer(2)];
    const alloc = indices.get(id) ?? line.refuse(`pointer names alloc ${id}, and there is none`);
    if (argsOffset + POINTER_BYTES > argumentBytes) {
      const place = `${POINTER_BYTES} bytes at offset ${argsOffset}`;
      line.refuse(`pointer out of range: ${place} do not fit args.bin, which has ${argumentBytes}`);
    }
    const { size } = allocs[alloc];
    if (offset >= size) {
      line.refuse(
        `pointer out of range: offset ${offset} is outside the ${size} bytes of alloc ${id}`,
      );
    }
    const other = pointers.find((known) => Math.abs(known.argsOffset - argsOffset) < POINTER_BYTES);
    if (other)
      line.refuse(`pointer at offset ${argsOffset} overlaps the one on line ${other.line}`);
    pointers.push({ line: line.number, argsOffset, alloc, offset });
  }
  return pointers;
}

/** Throws `INVALID_ARGUMENT`, with the file and line. */
export function parseManifest(file: string, text: string, argumentBytes: number): Manifest {
  const lines = linesOf(file, text);
  const all = (keyword: string): ManifestLine[] => lines.filter((line) => line.keyword === keyword);
  const only = (keyword: string): ManifestLine => {
    const [first, second] = all(keyword);
    if (!first) throw invalid(`${file}: there is no ${keyword} line`);
    if (second) second.refuse(`duplicate ${keyword} line: the first is line ${first.number}`);
    return first;
  };
  const [kernel, launch] = [only('kernel'), only('launch')];
  const [x, y, z, blockX, blockY, blockZ, sharedBytes] = launch.values.map((_, index) =>
    launch.integer(index, UINT32_MAX),
  );
  const [grid, block] = [[x, y, z] as const, [blockX, blockY, blockZ] as const];
  const fault = shapeFault(grid, block);
  if (fault) launch.refuse(fault);
  const allocs = allocsOf(all('alloc'));
  const pointers = pointersOf(all('pointer'), allocs, argumentBytes);
  return { file, kernel: kernel.values[0], grid, block, sharedBytes, allocs, pointers };
}
