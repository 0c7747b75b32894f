// Loads a parser, and the library behind it, when a file needs it. api/lazy.cts says why this is CommonJS.
import type * as Csv from './csv/read-csv.js';
import type * as ImportTraces from './import-traces.js';
import type * as Json from './json/read-json.js';
import type * as Sqlite from './sqlite/read-sqlite.js';

export = {
  csv: () => require('./csv/read-csv.js') as typeof Csv,
  importTraces: () => require('./import-traces.js') as typeof ImportTraces,
  json: () => require('./json/read-json.js') as typeof Json,
  sqlite: () => require('./sqlite/read-sqlite.js') as typeof Sqlite,
};
