import { createRequire } from 'node:module';
import type * as Grammar from './demangle/symbols.cjs';

// The grammar is CommonJS so that it can be loaded synchronously, on the first mangled name.
let grammar: typeof Grammar | undefined;

/** Drops the `.kd` that marks a kernel's descriptor in an AMDGPU code object. */
export function stripDescriptorSuffix(symbol: string): string {
  return symbol.endsWith('.kd') ? symbol.slice(0, -3) : symbol;
}

/**
 * The display name of a kernel symbol: its C++ declaration, spelt as LLVM spells it. A name that is
 * not mangled, is malformed or would expand beyond reason comes back as it is, less `.kd`.
 */
export function demangle(symbol: string): string {
  const name = stripDescriptorSuffix(symbol);
  if (!name.startsWith('_Z')) return name;
  grammar ??= createRequire(import.meta.url)('./demangle/symbols.cjs') as typeof Grammar;
  return grammar.readSymbol(name) ?? name;
}
