// Tables, described once for the terminal and for the HTML report.

export interface Column<Row> {
  title: string;
  cell: (row: Row) => string;
  /** Text is set left; numbers right. A `name` is text that may be shortened to fit. */
  kind?: 'text' | 'name';
  /** False leaves the column out. */
  when?: boolean;
  /** A narrow terminal may leave it out. The lowest number goes first. */
  optional?: number;
}

export interface Table {
  title: string;
  columns: Pick<Column<never>, 'title' | 'kind' | 'optional'>[];
  rows: string[][];
  /** How many more rows there were. */
  omitted: number;
  note?: string;
  /** A terminal lets its names run past the edge, and cuts none. */
  wholeNames?: boolean;
}

export function table<Row>(
  title: string,
  rows: readonly Row[],
  limit: number,
  columns: Column<NoInfer<Row>>[],
  note?: string,
): Table {
  const shown = columns.filter((column) => column.when !== false);
  return {
    title,
    columns: shown,
    rows: rows.slice(0, limit).map((row) => shown.map(({ cell }) => cell(row))),
    omitted: Math.max(0, rows.length - limit),
    note,
  };
}
