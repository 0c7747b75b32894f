// The tables that CSV and Parquet hold. docs/tables.md describes their columns.
import { readSteps, StepTable } from '../analysis/steps/step-table.js';
import type { CaptureSource } from '../model/chunk.js';
import type { Problem } from '../model/problems.js';
import { Timeline, type TimelineOptions } from '../model/timeline.js';
import type { TableName } from './formats.js';
import { callsTable } from './tables/calls.js';
import { copiesTable } from './tables/copies.js';
import { DispatchCounters } from './tables/dispatch-counters.js';
import { kernelsTable } from './tables/kernels.js';
import { memoryTable } from './tables/memory.js';
import { metricsTable } from './tables/metrics.js';
import { rangesTable } from './tables/ranges.js';
import type { MakeTable } from './tables/table.js';
import type { Values } from './tables/values.js';

const TABLES: Record<TableName, MakeTable> = {
  kernels: kernelsTable,
  ranges: rangesTable,
  calls: callsTable,
  copies: copiesTable,
  memory: memoryTable,
  metrics: metricsTable,
};

/** Some rows of one table. The next block overwrites them. */
export interface Block {
  table: TableName;
  columns: Values[];
  /** Every table has a last block, which may be empty. */
  last: boolean;
}

export interface TableReading {
  blocks: AsyncIterable<Block>;
  /** Known once `blocks` has ended. */
  problems(this: void): Problem[];
}

/** Reads the capture once for all of `names`. A block that is not the last has `minRows` or more. */
export async function readTables(
  source: CaptureSource,
  options: TimelineOptions,
  names: readonly TableName[],
  minRows: number,
): Promise<TableReading> {
  const steps = names.includes('kernels')
    ? await readSteps(source, options)
    : new StepTable(undefined);
  const counters = names.includes('kernels')
    ? await DispatchCounters.read(source)
    : new DispatchCounters();
  const timeline = await Timeline.open(source, options, steps.isStep);
  const tables = names.map((name) => TABLES[name](timeline, steps, counters));
  async function* blocks(): AsyncGenerator<Block, void> {
    for await (const decoded of timeline.chunks()) {
      for (const [i, table] of tables.entries()) {
        table.add(decoded);
        if (table.block[0].length < minRows) continue;
        yield { table: names[i], columns: table.block, last: false };
        for (const values of table.block) values.clear();
      }
    }
    for (const [i, table] of tables.entries()) {
      table.finish?.();
      yield { table: names[i], columns: table.block, last: true };
    }
  }
  return { blocks: blocks(), problems: () => timeline.ledger.accounts().problems };
}
