/** wasm/columns.ts, compiled by scripts/compile.js. It is text, so that any bundler carries it along. */
export declare const WASM_BASE64: string;
