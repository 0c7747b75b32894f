import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { wrapping } from '../../base/errors.js';

export const CANNOT_WRITE = 'cannot write a temporary file (TMPDIR chooses the folder)';

/** A temporary file, made at the first write. It has no name, so it goes when its process does. */
export class ScratchFile {
  private opened: number | undefined;
  size = 0;

  private get descriptor(): number {
    if (this.opened === undefined) {
      const path = join(tmpdir(), `halprof-${randomUUID()}`);
      this.opened = openSync(path, 'wx+', 0o600);
      unlinkSync(path);
    }
    return this.opened;
  }

  /** Returns where the bytes start. */
  append(bytes: NodeJS.ArrayBufferView): number {
    wrapping(CANNOT_WRITE, () => writeFileSync(this.descriptor, bytes));
    this.size += bytes.byteLength;
    return this.size - bytes.byteLength;
  }

  read(into: NodeJS.ArrayBufferView, position: number): void {
    wrapping('cannot read a temporary file', () =>
      readSync(this.descriptor, into, 0, into.byteLength, position),
    );
  }

  /** Closing twice is safe. */
  close(): void {
    if (this.opened !== undefined) closeSync(this.opened);
    this.opened = undefined;
  }
}
