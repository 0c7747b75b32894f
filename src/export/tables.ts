// The tables that CSV and other columnar formats write. docs/tables.md describes their columns.
import type { TableName } from './formats.js';
import { openCalls } from './tables/calls.js';
import { openCopies } from './tables/copies.js';
import { openKernels } from './tables/kernels.js';
import { openMemory } from './tables/memory.js';
import { openMetrics } from './tables/metrics.js';
import { openRanges } from './tables/ranges.js';
import type { OpenTable } from './tables/table.js';

export const TABLES: Record<TableName, OpenTable> = {
  kernels: openKernels,
  ranges: openRanges,
  calls: openCalls,
  copies: openCopies,
  memory: openMemory,
  metrics: openMetrics,
};
