import type { Process, Session } from '../model/scopes.js';
import { STATUS_NAMES } from '../base/errors.js';
import { ensure } from '../base/maps.js';
import { decodeRecords } from '../format/record-codec.js';
import type { DecodedChunk } from '../model/timeline.js';
import type { Analysis, Pass } from './pass.js';
import type { SessionSummary } from './summary.js';
import { byProcessIndex, type Renumbering } from './slices/renumbering.js';

/** Deeper values could overflow the stack of whoever prints them. */
const MAX_ATTRIBUTE_DEPTH = 64;

const isShallow = (value: unknown, depth: number): boolean =>
  typeof value !== 'object' ||
  (depth > 0 && Object.values(value ?? {}).every((item) => isShallow(item, depth - 1)));

function parseAttributes(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text || '{}');
    const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
    if (isObject && isShallow(value, MAX_ATTRIBUTE_DEPTH)) return value as Record<string, unknown>;
  } catch {
    // Not JSON, so it is shown as it is.
  }
  return { text };
}

function describeSession({ facts, host }: Session): SessionSummary {
  const { begin, end } = facts;
  return {
    session: Number(facts.id),
    file: facts.file,
    format: facts.importedFrom ?? facts.format,
    host,
    name: begin?.name ?? '',
    startedAt: begin?.wallTimeNs
      ? new Date(Number(begin.wallTimeNs / 1_000_000n)).toISOString()
      : null,
    durationNs:
      begin?.hostTimeNs && end?.hostTimeNs ? Number(end.hostTimeNs - begin.hostTimeNs) : null,
    status: end ? (STATUS_NAMES.at(end.statusCode) ?? 'UNKNOWN') : null,
    attributes: parseAttributes(begin?.attributes ?? ''),
  };
}

interface InventorySubtotal {
  processes: [index: number, libraries: Set<string>][];
  records: Record<string, number>;
}

/** What the selection holds: its sessions, its processes, and how many records of each type. */
export class Inventory implements Pass<InventorySubtotal> {
  /** Each with the libraries that it had mapped. */
  private readonly processes = new Map<Process, Set<string>>();
  private records: Record<string, number> = {};

  add({ chunk: { type, payload, skippedRecords }, process }: DecodedChunk): void {
    const libraries = type === 'libraries' ? decodeRecords(type, payload) : [];
    this.count(type, skippedRecords ?? payload.count);
    this.list(
      process,
      libraries.map(({ path }) => path),
    );
  }

  takeSubtotal(): InventorySubtotal {
    const subtotal = { processes: byProcessIndex(this.processes), records: this.records };
    this.processes.clear();
    this.records = {};
    return subtotal;
  }

  merge({ processes, records }: InventorySubtotal, ids: Renumbering): void {
    for (const [type, count] of Object.entries(records)) this.count(type, count);
    for (const [index, libraries] of processes) this.list(ids.process(index), libraries);
  }

  finish({ summary, kernelTimes }: Analysis): void {
    const processes = [...this.processes];
    summary.sessions = [...new Set(processes.map(([{ session }]) => session))].map(describeSession);
    summary.processes = processes
      .filter(([{ id }]) => id !== 0)
      .map(([process, libraries]) => ({
        session: Number(process.session.facts.id),
        host: process.session.host,
        process: process.id,
        pid: process.pid,
        rank: process.rank,
        title: process.title,
        libraries: [...libraries],
        kernelTime: kernelTimes.get(process) ?? [],
      }));
    summary.records = this.records;
  }

  private count(type: string, records: number): void {
    this.records[type] = (this.records[type] ?? 0) + records;
  }

  private list(process: Process, libraries: Iterable<string>): void {
    const known = ensure(this.processes, process, () => new Set());
    for (const path of libraries) known.add(path);
  }
}
