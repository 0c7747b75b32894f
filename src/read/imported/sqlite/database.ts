// The little that the readers need of SQLite.
import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import type * as Sqlite from 'node-sqlite3-wasm';
import { attempt, HalprofError } from '../../../base/errors.js';

export type Cell = number | bigint | string | Uint8Array | null;
export type DatabaseRow = Record<string, Cell>;

const ROWS_IN_A_TURN = 4096;

/** NaN for NULL. */
export const numberIn = (cell: Cell): number => (cell === null || cell === '' ? NaN : Number(cell));
export const textIn = (cell: Cell): string => (typeof cell === 'string' ? cell : '');
export const timeIn = (cell: Cell): bigint | undefined =>
  typeof cell === 'bigint' || Number.isInteger(cell) ? BigInt(cell as number) : undefined;

/** The library finds its WebAssembly beside itself, so it must stay out of a bundle. */
function loadSqlite(): typeof Sqlite {
  try {
    // A CommonJS bundle has no `import.meta.url`.
    const halprof = createRequire(import.meta.url ?? __filename).resolve('halprof/package.json');
    return createRequire(halprof)('node-sqlite3-wasm') as typeof Sqlite;
  } catch (cause) {
    const message = 'SQLite is not bundled: install halprof where the bundle can resolve it';
    throw new HalprofError('FAILED_PRECONDITION', message, { cause });
  }
}

export class Database {
  /** Why a query stopped early, if one did. */
  failure: string | undefined;
  private readonly sqlite = loadSqlite();
  private readonly database: Sqlite.Database;
  private readonly tables: Set<unknown>;

  /** Throws if even the list of tables cannot be read. Once this returns, `path` may be deleted. */
  constructor(path: string) {
    const database = (this.database = new this.sqlite.Database(path));
    try {
      // The first query takes the lock for good. With `writable_schema`, SQLite reads what there is
      // of a file that was cut short.
      database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA writable_schema = ON');
      this.tables = new Set(database.all('SELECT name FROM sqlite_master').map(({ name }) => name));
    } catch (error) {
      database.close();
      throw error;
    }
  }

  /** Whether there is a table or a view of this name. */
  has(table: string): boolean {
    return this.tables.has(table);
  }

  /** A table that cannot be read has none. */
  hasColumn(table: string, column: string): boolean {
    const sql = 'SELECT 1 FROM pragma_table_info(?) WHERE name = ?';
    return Boolean(attempt(() => this.database.get(sql, [table, column])));
  }

  /** Calls `add` for each row. A query that fails sets `failure`, and leaves other tables readable. */
  async each(sql: string, add: (row: DatabaseRow) => unknown): Promise<void> {
    let statement: Sqlite.Statement | undefined;
    try {
      statement = this.database.prepare(sql);
      let rows = 0;
      for (const row of statement.iterate()) {
        add(row as DatabaseRow);
        if (++rows % ROWS_IN_A_TURN === 0) await setImmediate();
      }
    } catch (error) {
      if (!(error instanceof this.sqlite.SQLite3Error)) throw error;
      this.failure ??= error.message;
    } finally {
      // Finalizing repeats the error that ended the query.
      attempt(() => statement?.finalize());
    }
  }

  close(): void {
    this.database.close();
  }
}
