// Which code object a kernel came from.
import { IdTable } from '../base/id-table.js';
import { ensure } from '../base/maps.js';
import { decodeRecords } from '../format/record-codec.js';
import { baseOf } from '../format/words.js';
import type { Chunk } from './chunk.js';
import type { Process } from './scopes.js';

/** A code object, known by its hash or else by the one executable that holds it. */
export interface Build {
  /** 32 hexadecimal digits. */
  hash: string | null;
  /**
   * These two are null where there is a hash, since any number of executables may share it. All
   * three are null in another tool's trace, which does not tell builds apart.
   */
  pid: number | null;
  executableId: string | null;
}

/** Numbers each distinct build, across all sessions and processes. */
export class Builds {
  readonly list: Build[] = [];
  /** For each of `list`, a text that is the same in every reading. */
  readonly keys: string[] = [];
  /** Counts up whenever `of` may no longer answer as it did. */
  changes = 0;
  private readonly indices = new Map<string, number>();
  private readonly executables = new Map<Process, IdTable>();

  /** Takes in a chunk of `executables`. */
  define({ payload }: Chunk, process: Process): void {
    for (const { executableId, codeObjectHash } of decodeRecords('executables', payload)) {
      if (!codeObjectHash.some(Boolean)) continue;
      const hash = codeObjectHash.map((half) => half.toString(16).padStart(16, '0')).join('');
      const index = this.intern(hash, { hash, pid: null, executableId: null });
      const { low, high } = baseOf(executableId);
      if (this.tableOf(process).get(low, high, 0) >= 0) this.changes++;
      this.tableOf(process).set(low, high, 0, index);
    }
  }

  /** The place in `list` of an executable's build, by the two words of its id. */
  of(process: Process, low: number, high: number): number {
    const known = this.tableOf(process).get(low, high, 0);
    return known >= 0 ? known : this.addUnhashed(process, low, high);
  }

  intern(key: string, build: Build): number {
    return ensure(this.indices, key, () => {
      this.keys.push(key);
      return this.list.push(build) - 1;
    });
  }

  /** From the two words of an executable's id, and 0, to `list`. */
  private tableOf(process: Process): IdTable {
    return ensure(this.executables, process, () => new IdTable());
  }

  /** Makes a build of an executable that `tableOf` lacks. */
  private addUnhashed(process: Process, low: number, high: number): number {
    const executableId = String((BigInt(high >>> 0) << 32n) | BigInt(low >>> 0));
    const index = process.session.facts.importedFrom
      ? this.intern('', { hash: null, pid: null, executableId: null })
      : this.intern(`${process.index} ${executableId}`, {
          hash: null,
          pid: process.pid,
          executableId,
        });
    this.tableOf(process).set(low, high, 0, index);
    return index;
  }
}
