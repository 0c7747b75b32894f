/** Drops the `.kd` that marks a kernel's descriptor in an AMDGPU code object. */
export function stripDescriptorSuffix(symbol: string): string {
  return symbol.endsWith('.kd') ? symbol.slice(0, -3) : symbol;
}

/** The display name of a kernel symbol. A name that cannot be read comes back less `.kd`. */
export function demangle(symbol: string): string {
  return stripDescriptorSuffix(symbol);
}
