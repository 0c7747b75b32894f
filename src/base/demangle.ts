import grammar from './demangle/lazy.cjs';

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
  return grammar().readSymbol(name) ?? name;
}

/** A host function's qualified name, without its signature or a compiler's suffix such as `.cold`. */
export function functionName(symbol: string): string {
  const name = symbol.split('.', 1)[0] || symbol;
  return (name.startsWith('_Z') && grammar().readFunctionName(name)) || name;
}
