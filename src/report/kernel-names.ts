// Tables are made with kernels' whole names. This gives them the names that are shown.
import type { Summary } from '../analysis/summary.js';
import { shortNames, type NameOptions } from '../base/short-name.js';
import type { Table } from './table.js';

/** Every kernel that a summary's tables may name. */
export const kernelsIn = ({ kernels, unfinished }: Summary): { name: string }[] => [
  ...kernels,
  ...unfinished,
];

/** Returns what replaces each cell of a `name` column that is the whole name of one of `kernels`. */
export function tableNamer(
  kernels: readonly { name: string }[],
  options: NameOptions,
): (table: Table) => Table {
  if (options.fullNames) return (table) => ({ ...table, wholeNames: true });
  const shown = shortNames(kernels.map(({ name }) => name));
  return (table) => ({
    ...table,
    rows: table.rows.map((row) =>
      row.map((cell, column) => (table.columns[column].kind === 'name' ? shown(cell) : cell)),
    ),
  });
}
