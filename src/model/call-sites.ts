// The names that a process's calls and allocations cite: of calls, and of the places that made them.
import { basename } from 'node:path';
import { demangle } from '../base/demangle.js';
import { ensure } from '../base/maps.js';
import type { StackFrame } from '../format/generated/records.js';
import { decodeRecords } from '../format/record-codec.js';
import type { Chunk } from './chunk.js';

/** The file names of ROCm's libraries and of halprof's. A site lies outside them. */
const NOT_THE_PROGRAM =
  /^(halprof_addon|lib(halprof|amdhip|hsa|amd_comgr|roc(tx|blas|profiler|tracer|solver|sparse|fft|rand)|hip(blas|fft|rand|solver|sparse|rtc)|rccl|MIOpen))/;

/** A frame as people read it: its function, or in stripped code its library and offset. */
export const frameText = ({ symbol, library, offset }: StackFrame): string =>
  symbol ? demangle(symbol) : `${basename(library)}+0x${offset.toString(16)}`;

export class CallSites {
  private readonly names = new Map<number, string>();
  private readonly stacks = new Map<number, StackFrame[]>();
  private readonly sites = new Map<number, string | null>();

  /** Takes a chunk of `call-names` or `stack-frames`. */
  define({ type, payload }: Chunk): void {
    if (type === 'call-names') {
      for (const { nameId, name } of decodeRecords(type, payload)) this.names.set(nameId, name);
      return;
    }
    for (const frame of decodeRecords('stack-frames', payload)) {
      ensure(this.stacks, frame.stackId, () => []).push(frame);
      this.sites.delete(frame.stackId);
    }
  }

  callName(nameId: number): string {
    return this.names.get(nameId) ?? '(unnamed call)';
  }

  /** Innermost first. Empty if the stack is unknown. */
  frames(stackId: number): StackFrame[] {
    return this.stacks.get(stackId)?.toSorted((a, b) => a.depth - b.depth) ?? [];
  }

  /** The innermost frame outside ROCm and halprof, or null if there is none. */
  site(stackId: number): string | null {
    if (!this.stacks.has(stackId)) return null;
    return ensure(this.sites, stackId, () => {
      const own = this.frames(stackId).find((f) => !NOT_THE_PROGRAM.test(basename(f.library)));
      return own ? frameText(own) : null;
    });
  }
}
