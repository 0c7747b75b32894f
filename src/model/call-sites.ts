// The names that a process's calls and allocations cite: of calls, and of the places that made them.
import { basename } from 'node:path';
import { functionName } from '../base/demangle.js';
import { ensure } from '../base/maps.js';
import type { StackFrame } from '../format/generated/records.js';
import { decodeRecords } from '../format/record-codec.js';
import type { Chunk } from './chunk.js';

/** The file names of ROCm's libraries, of halprof's, and of the system's that lie between them. */
const RUNTIME_LIBRARIES = [
  /^(halprof_addon\.node|libhalprof(_preload)?\.so)/,
  /^lib(amdhip64|amdocl64|amd_comgr|hsa-|hsakmt|rccl|MIOpen|OpenCL)/,
  /^lib(roc|hip)(tx|tracer|profiler|blas|solver|sparse|fft|rand|rtc|tensor)/,
  /^(lib(c|pthread|dl|stdc\+\+|c\+\+|c\+\+abi|gcc_s|[alt]san)|ld(-linux[\w-]*)?)(-[\d.]+)?\.so/,
];

/**
 * Functions that are in the program's own file and are not its own: those of HIP's and the standard
 * library's headers, the compiler's launch stubs, and a ROCm that is linked statically.
 */
const RUNTIME_FUNCTIONS = [
  /^i?hip(Malloc|Host|Mem|Free|Stream|Device|Event|Module|Launch|Ext|Graph|Init|Get|Set)\w*(<.*>)?$/,
  /^(hsa_\w+$|__hip|__device_stub__)/,
  /^(hip|hip_impl|hipcub|rocprim|thrust|amd|roc|rocr|halprof)::/,
  // A lambda of the program's is often inlined into the template that calls it.
  /^(std|__gnu_cxx)::(?!.*('lambda|\$_\d))/,
];

function isRuntimes({ symbol, library }: StackFrame): boolean {
  const [file, name] = [basename(library), functionName(symbol)];
  return (
    RUNTIME_LIBRARIES.some((pattern) => pattern.test(file)) ||
    RUNTIME_FUNCTIONS.some((pattern) => pattern.test(name))
  );
}

/** A frame as people read it: its function, as `f()`, or in stripped code its library and offset. */
export function frameText({ symbol, library, offset }: StackFrame): string {
  if (!library) return symbol || '(generated code)';
  if (!symbol) return `${basename(library)}+0x${offset.toString(16)}`;
  return `${functionName(symbol).replaceAll('(anonymous namespace)::', '')}()`;
}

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
      const own = this.frames(stackId).find((frame) => !isRuntimes(frame));
      return own ? frameText(own) : null;
    });
  }

  /** The site, and then the program's functions that led to it. */
  path(stackId: number): string[] {
    return this.frames(stackId)
      .filter((frame) => !isRuntimes(frame) && frame.symbol !== '_start')
      .map(frameText);
  }
}
