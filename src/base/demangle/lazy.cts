// Loads the grammar at the first mangled name. api/lazy.cts says why this is CommonJS.
import type * as Symbols from './symbols.cjs';

export = (): typeof Symbols => require('./symbols.cjs') as typeof Symbols;
