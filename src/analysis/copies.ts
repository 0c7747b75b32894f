import { firstOther } from '../base/wasm.generated.js';
import { COPY_DIRECTION, QUEUE_EVENT_TYPE } from '../format/generated/layouts.js';
import {
  CallFlag,
  DispatchEventWord,
  HostExecutionEventWord,
  QueueDeviceEventWord,
} from '../format/generated/words.js';
import { ABSENT } from '../format/layout.js';
import { magnitude } from '../format/words.js';
import { callEvents } from '../model/call-events.js';
import type { Device } from '../model/scopes.js';
import { operationName, Timing, type Spans } from '../model/spans.js';
import { directionOf } from '../model/timed-events.js';
import type { DecodedChunk, Timeline } from '../model/timeline.js';
import { ByDevice, type DevicePlace, type DeviceRows } from './by-device.js';
import type { Analysis, Pass } from './pass.js';
import type { Renumbering } from './slices/renumbering.js';

/** The types of operation that count as copies. */
const COPY_NAMES = ['copy', 'fill', 'update', 'read', 'write'] as const;
export const MOVES_BYTES = new Set<string>(COPY_NAMES);
export const COPY_TYPES = new Set<number>(COPY_NAMES.map((name) => QUEUE_EVENT_TYPE[name]));
const DIRECTIONS = ['host-to-device', 'device-to-host', 'device-to-device', 'peer'] as const;

/** Operations of one type and direction that move bytes. */
export interface CopySummary extends DevicePlace {
  /** `copy`, `fill`, `update`, `read` or `write`. */
  type: string;
  /** Whose clock timed them. */
  source: 'device' | 'host';
  /** Null if it is unknown, or if no device is at either end. */
  direction: (typeof DIRECTIONS)[number] | null;
  count: number;
  bytes: number;
  /** How many of `count` are of unknown size. They stay out of `bytes` and `bytesPerSecond`. */
  unsized: number;
  /** How many of `count` have no valid duration. They stay out of the two figures below. */
  untimed: number;
  totalNs: number;
  bytesPerSecond: number | null;
}

const SUMS = ['count', 'bytes', 'unsized', 'untimed', 'totalNs', 'ratedBytes', 'ratedNs'] as const;

/** The `rated` sums are of the copies that have both a size and a time. */
class CopyTotals {
  count = 0;
  bytes = 0;
  unsized = 0;
  untimed = 0;
  totalNs = 0;
  ratedBytes = 0;
  ratedNs = 0;

  /** Either is NaN if it is unknown. */
  add(bytes: number, ns: number): void {
    this.count++;
    if (Number.isNaN(bytes)) this.unsized++;
    else this.bytes += bytes;
    if (Number.isNaN(ns)) this.untimed++;
    else this.totalNs += ns;
    if (Number.isNaN(bytes + ns)) return;
    this.ratedBytes += bytes;
    this.ratedNs += ns;
  }

  merge(other: CopyTotals): void {
    for (const key of SUMS) this[key] += other[key];
  }
}

interface Row extends Pick<CopySummary, 'source' | 'direction'> {
  /** A `QueueEventType`. */
  type: number;
  /** Copies that one record describes. */
  whole: CopyTotals;
  /** For copies that kernels made, the calls have the sizes and the kernels have the times. */
  calls: CopyTotals;
  kernels: CopyTotals;
}

/** Joins the calls with the kernels by their totals, which takes no memory for each copy. */
function totalOf({ whole, calls, kernels }: Row): CopyTotals {
  const total = new CopyTotals();
  if (calls.count > 0) {
    total.merge(calls);
    total.untimed = Math.max(0, calls.count - (kernels.count - kernels.untimed));
    total.totalNs = kernels.totalNs;
    if (total.untimed + total.unsized === 0) {
      [total.ratedBytes, total.ratedNs] = [total.bytes, total.totalNs];
    }
  }
  total.merge(whole);
  return total;
}

const durationOf = (spans: Spans, i: number): number =>
  spans.timing[i] > +Timing.DurationOnly ? NaN : spans.durationNs[i];

/** Counts each copy once: by its queue operation, or else by its call, or else by its kernel. */
export class Copies implements Pass<DeviceRows<Row>> {
  readonly types = [
    'host-execution-events',
    'queue-device-events',
    'dispatch-events',
    'api-calls',
  ] as const;
  private readonly rows = new ByDevice<Row>();

  constructor(private readonly timeline: Timeline) {}

  add(decoded: DecodedChunk): void {
    const { chunk, spans } = decoded;
    if (!spans) this.addCalls(decoded);
    else if (chunk.type !== 'dispatch-events') {
      this.addOperations(spans, chunk.type === 'host-execution-events');
    } else if (spans.columns.constant(DispatchEventWord.direction) !== COPY_DIRECTION.none)
      this.addKernels(spans);
  }

  private addOperations(spans: Spans, onHost: boolean): void {
    const { words } = spans;
    const typeWord: number = onHost ? HostExecutionEventWord.type : QueueDeviceEventWord.type;
    const lengthWord: number = onHost
      ? HostExecutionEventWord.payloadLength
      : QueueDeviceEventWord.payloadLength;
    for (let i = 0; i < spans.count; i++) {
      const at = spans.record[i];
      const type = words[at + typeWord];
      if (!COPY_TYPES.has(type)) continue;
      const direction = onHost ? null : directionOf(words[at + QueueDeviceEventWord.direction]);
      const row = this.row(this.deviceOf(spans, i), type, onHost, direction);
      row.whole.add(magnitude(words, at + lengthWord) || NaN, durationOf(spans, i));
    }
  }

  private addKernels(spans: Spans): void {
    const [{ count, columns }, directions] = [spans, spans.column(DispatchEventWord.direction)];
    const next = (from: number): number =>
      firstOther(columns.arena, directions, COPY_DIRECTION.none, from, count);
    for (let i = next(0); i < count; i = next(i + 1)) {
      const direction = directions[i] >>> 0;
      const device = this.deviceOf(spans, i);
      const row = this.row(device, QUEUE_EVENT_TYPE.copy, false, directionOf(direction));
      const tally = direction === COPY_DIRECTION.unknown ? row.whole : row.kernels;
      tally.add(NaN, durationOf(spans, i));
    }
  }

  private addCalls(decoded: DecodedChunk): void {
    const { scopes, selector } = this.timeline;
    const copying = CallFlag.CopiedByKernel | CallFlag.CopiedByHost;
    for (const call of callEvents(this.timeline, decoded, copying)) {
      if (!selector.hasSymbol(scopes.symbols.intern('(copy)'))) return;
      if (!selector.hasDevice(call.device)) continue;
      const { identity } = scopes.device(decoded.process.session, call.device ?? ABSENT);
      const onHost = (call.flags & CallFlag.CopiedByHost) !== 0;
      const row = this.row(identity, QUEUE_EVENT_TYPE.copy, onHost, call.direction);
      const bytes = Number(call.bytes) || NaN;
      if (!onHost) row.calls.add(bytes, NaN);
      else row.whole.add(bytes, call.endNs === null ? NaN : Number(call.endNs - call.startNs));
    }
  }

  private deviceOf(spans: Spans, i: number): Device {
    return this.timeline.scopes.queues[spans.queue[i]].device.identity;
  }

  private row(device: Device, type: number, onHost: boolean, direction: string | null): Row {
    const known = DIRECTIONS.findIndex((name) => name === direction);
    const key = (type * (DIRECTIONS.length + 1) + known + 1) * (onHost ? -1 : 1);
    return this.rows.row(device, key, () => ({
      type,
      source: onHost ? 'host' : 'device',
      direction: known < 0 ? null : DIRECTIONS[known],
      whole: new CopyTotals(),
      calls: new CopyTotals(),
      kernels: new CopyTotals(),
    }));
  }

  takeSubtotal(): DeviceRows<Row> {
    return this.rows.take();
  }

  merge(subtotal: DeviceRows<Row>, ids: Renumbering): void {
    for (const [device, theirs] of subtotal) {
      const row = this.row(
        ids.device(device),
        theirs.type,
        theirs.source === 'host',
        theirs.direction,
      );
      for (const totals of ['whole', 'calls', 'kernels'] as const)
        row[totals].merge(theirs[totals]);
    }
  }

  finish({ summary }: Analysis): void {
    const rows = this.rows.map((row, place) => {
      const { type, source, direction } = row;
      const { count, bytes, unsized, untimed, totalNs, ratedBytes, ratedNs } = totalOf(row);
      return {
        ...place,
        ...{ type: operationName(type), source, direction, count, bytes, unsized, untimed },
        totalNs: Math.round(totalNs),
        bytesPerSecond: ratedNs > 0 ? Math.round((ratedBytes / ratedNs) * 1e9) : null,
      };
    });
    summary.copies = rows.filter(({ count }) => count > 0);
  }
}
