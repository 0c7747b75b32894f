// Gives stack frames their symbols as they are recorded, so that a capture reads on any machine.
import { ensure } from '../../base/maps.js';
import type { StackFrame } from '../../format/generated/records.js';
import { functionsAt } from './elf-symbols.js';

const MAX_REMEMBERED = 1 << 17;

/** A return address may lie just past its function, so the byte before it is what is looked up. */
const callAddress = ({ offset }: StackFrame): number => Number(offset) - 1;

const fileOf = ({ libraryHash, library }: StackFrame): string => `${libraryHash} ${library}`;
const keyOf = (frame: StackFrame): string => `${frame.offset} ${fileOf(frame)}`;

export class StackNames {
  /** By file and offset. Ranks and workers run the same code. */
  readonly #symbols = new Map<string, string>();

  /** Fills in the `symbol` of each frame whose file can still be found. */
  name(frames: readonly StackFrame[], pid: number): void {
    if (this.#symbols.size > MAX_REMEMBERED) this.#symbols.clear();
    const unknown = new Map<string, StackFrame[]>();
    for (const frame of frames) {
      if (frame.symbol || !frame.library) continue;
      const known = this.#symbols.get(keyOf(frame));
      if (known === undefined) ensure(unknown, fileOf(frame), () => []).push(frame);
      else frame.symbol = known;
    }
    for (const group of unknown.values()) {
      const [{ library, libraryHash }] = group;
      const search = (file: string): Map<number, string> | undefined =>
        functionsAt(file, libraryHash, new Set(group.map(callAddress)));
      // The process may be in a container, or its program may have been rebuilt or deleted.
      const found =
        search(library) ?? search(`/proc/${pid}/root${library}`) ?? search(`/proc/${pid}/exe`);
      if (!found) continue;
      for (const frame of group) {
        frame.symbol = found.get(callAddress(frame)) ?? '';
        this.#symbols.set(keyOf(frame), frame.symbol);
      }
    }
  }
}
