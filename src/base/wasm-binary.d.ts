/** All the .wasm.ts files as one module. scripts/compile.js writes it. */
export const WASM_BASE64: string;
