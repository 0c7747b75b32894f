// The usual dispatch is on the same straight piece of its device's clock as the one before it on its
// queue. WebAssembly handles those, and leaves the rest to `SpanDecoder`.
import type { Arena } from '../base/arena.js';
import { KeyCache } from '../base/key-cache.js';
import { KeyTable } from '../base/wasm.generated.js';
import type { Columns } from '../format/columns.js';
import { DispatchEventWord as Word } from '../format/generated/words.js';
import type { Process, Queue, Scopes } from './scopes.js';
import { hostTimes, SPAN_COLUMNS, Timing, type Spans } from './spans.js';
import { DispatchRoutes } from './wasm.generated.js';

/** Noise in the records could make any number. */
const MAX_ROUTES = 1 << 20;

export class DispatchShortcuts {
  private readonly arena: Arena;
  private readonly routes: DispatchRoutes;
  private readonly routeKeys: KeyTable;
  private routeIds: Int32Array = new Int32Array(0);
  private readonly symbols: KeyCache;
  private renames = 0;

  constructor(private readonly scopes: Scopes) {
    const arena = (this.arena = scopes.arena);
    this.routes = DispatchRoutes.make(arena);
    this.routeKeys = KeyTable.make(arena);
    this.symbols = new KeyCache(arena);
  }

  /** Fills in `spans`. For each dispatch that it cannot do, it calls `decode`, which returns its queue. */
  run(spans: Spans, columns: Columns, process: Process, decode: (i: number) => Queue): void {
    const { routes, routeKeys } = this;
    const { count } = spans;
    if (routeKeys.size() > MAX_ROUTES) this.forget();
    const ids = (this.routeIds = this.arena.scratch(this.routeIds, count));
    const [device, queue, source] = [Word.device, Word.queue, Word.source].map((w) =>
      columns.column(w),
    );
    routeKeys.numberShortRows(process.index, device, queue, source, ids, count);
    routes.routeIds = ids;
    routes.symbols = this.symbolsOf(columns, process);
    routes.startLow = columns.column(Word.startTick);
    routes.startHigh = columns.column(Word.startTick + 1);
    routes.endLow = columns.column(Word.endTick);
    routes.endHigh = columns.column(Word.endTick + 1);
    for (const name of SPAN_COLUMNS) routes[name] = spans[name] as never;
    hostTimes(columns, Word.submitTimeNs, process, spans.submitNs, true);
    for (let i = 0; (i = routes.run(i, count)) < count; i++)
      this.learn(ids[i], decode(i), spans, i, source[i] >>> 16 !== 0);
  }

  /** Call when a live session's clocks have been fitted anew, or its queues forgotten. */
  forget(): void {
    this.routes.clear();
    this.routeKeys.clear();
  }

  private symbolsOf(columns: Columns, process: Process): Int32Array {
    const { scopes, symbols } = this;
    if (scopes.renames !== this.renames) symbols.clear();
    this.renames = scopes.renames;
    const key = [Word.executableId, Word.executableId + 1, Word.functionOrdinal];
    return symbols.lookUp(
      process.index,
      key.map((word) => columns.column(word)),
      columns.count,
      (...words) => scopes.symbolAt(process, Uint32Array.from(words), 0),
    );
  }

  /** Call just after span `i` has been decoded, so that its clock is still on its piece. */
  private learn(id: number, queue: Queue, spans: Spans, i: number, flawed: boolean): void {
    const timing: Timing = spans.timing[i];
    const { clock: runs, latestNs } = queue.device;
    const { clock, base, untilNs } = runs.current;
    const route = this.routes.route(id);
    [route.known, route.queue, route.source] = [true, queue.index, spans.kernel[i] % 3];
    if (flawed) route.timing = timing;
    // Until it has a piece, a route serves only for ticks that are invalid by themselves.
    if (timing > Timing.DurationOnly || !base) return;
    const { fromTick, toTick, tick, ns, slope } = clock.piece();
    const tickAt = (atNs: number): number => tick + (atNs - ns) / slope;
    // A dispatch that spans the end of its session may be invalid.
    const isLate = spans.startNs[i] > latestNs;
    const [afterNs, beforeNs] = isLate ? [latestNs, Infinity] : [-Infinity, latestNs];
    route.timing = timing;
    [route.baseLow, route.baseHigh] = [base.low, base.high];
    route.fromTick = Math.max(fromTick, tickAt(afterNs) + 1);
    route.toTick = Math.min(toTick, tickAt(Math.min(beforeNs, untilNs)));
    [route.tick, route.ns, route.slope, route.nsPerTick] = [tick, ns, slope, clock.nsPerTick];
  }
}
