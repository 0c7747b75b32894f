// Sorts other tools' files into runs: rocprofv3 writes one run as several tables, or in several formats.
import { basename, dirname, resolve } from 'node:path';
import { invalid } from '../../base/errors.js';
import type { ImportedFormat } from '../../model/chunk.js';
import type { ByteInput } from '../byte-input.js';
import type { CaptureFile } from '../capture-file.js';
import { containerOf, unknownHead } from '../readers.js';
import type { TableKind } from './csv/layout.js';
import type { CsvFile } from './csv/read-csv.js';
import lazy from './lazy.cjs';
import type { Trace } from './trace.js';

export interface Run {
  /** The first is the one that the session is named for. */
  files: CaptureFile[];
  /** The parser corrects it, where only the content tells. */
  format: ImportedFormat;
  /** Equal for the formats in which rocprofv3 wrote one run. Undefined for any other file. */
  prefix: string | undefined;
  parse(trace: Trace): Promise<void>;
}

/** What rocprofv3 appends to the prefix of a run's files. */
const SUFFIX =
  /(^|_)(results\.(db|json)|(agent_info|counter_collection|(kernel|regions|memory_(copy|allocation)|[a-z]+_api)_trace)\.[ct]sv)(\.gz)?$/i;

/** A run is named for the table that ranks highest. */
const NAMES_A_RUN: Partial<Record<TableKind, number>> = { kernels: 2, counters: 1, agents: -1 };

function prefixOf({ name }: CaptureFile): string | undefined {
  const end = basename(name).search(SUFFIX);
  return end < 0 ? undefined : `${resolve(dirname(name))}/${basename(name).slice(0, end)}`;
}

function runOfOne(
  file: CaptureFile,
  format: ImportedFormat,
  read: (input: ByteInput, trace: Trace) => Promise<void>,
): Run {
  const parse = async (trace: Trace): Promise<void> => {
    const { input, done } = await file.open();
    await read(input, trace).finally(done);
  };
  return { files: [file], format, prefix: prefixOf(file), parse };
}

/** Tables that were renamed count as one run if they are in one folder and no kind comes twice. */
function csvRuns(tables: CsvFile[]): Run[] {
  const groups = new Map<string, CsvFile[][]>();
  for (const table of tables) {
    const { file, layout } = table;
    const prefix = prefixOf(file);
    const key =
      layout.kind === 'rocprof'
        ? `alone ${file.name}`
        : (prefix ?? `renamed ${dirname(file.name)}`);
    const runs = groups.get(key) ?? [];
    const repeats = (run: CsvFile[]): boolean =>
      layout.kind !== 'regions' && run.some((other) => other.layout.kind === layout.kind);
    const run = runs.at(-1);
    if (run && !repeats(run)) run.push(table);
    else runs.push([table]);
    groups.set(key, runs);
  }
  const weight = ({ layout }: CsvFile): number => NAMES_A_RUN[layout.kind] ?? 0;
  return [...groups.values()].flat().flatMap((run): Run[] => {
    const [{ file, layout }] = run.sort((a, b) => weight(b) - weight(a));
    if (layout.kind === 'agents') return [];
    const legacy = layout.kind === 'rocprof';
    return [
      {
        files: run.map((table) => table.file),
        format: legacy ? 'rocprof-csv' : 'rocprofv3-csv',
        prefix: legacy ? undefined : prefixOf(file),
        parse: (trace) => lazy.csv().readCsv(run, trace),
      },
    ];
  });
}

/** The error for a table that is read, or passed over, only beside others of its run. */
export const noEventsIn = (file: string): Error =>
  invalid(
    `${file} holds totals, agents or other records that are not read alone: give the run's folder, or its kernel_trace.csv or results.csv`,
  );

/** Databases come first, and then JSON, as they say more of a run than its tables do. */
export function runsOf(
  files: readonly CaptureFile[],
  refuse: (file: CaptureFile, error: Error) => void,
): Run[] {
  const [databases, documents, tables]: [Run[], Run[], CsvFile[]] = [[], [], []];
  for (const file of files) {
    const container = containerOf(file.head);
    const layout = container === 'text' ? lazy.csv().layoutOf(file.head) : undefined;
    if (layout?.lacks) throw invalid(`${file.name} has no column ${layout.lacks}`);
    if (layout) {
      if (layout.kind !== 'totals' && layout.kind !== 'unused') tables.push({ file, layout });
    } else if (container === 'sqlite') {
      databases.push(
        runOfOne(file, 'rocpd', (input, trace) =>
          lazy.sqlite().readSqlite(input, file.head, trace),
        ),
      );
    } else if (container === 'json')
      documents.push(runOfOne(file, 'pytorch-json', lazy.json().readJson));
    else refuse(file, unknownHead(file.name, file.head));
  }
  return [...databases, ...documents, ...csvRuns(tables)];
}
