// Tells by a chunk's time bounds that a reading of some stretch of time has no need of it.
import { callBounds, dispatchBounds, type DispatchBounds } from '../format/time-bounds.js';
import type { ChunkType } from '../format/generated/records.js';
import type { Scopes, Session } from './scopes.js';
import type { Selector } from './selection.js';

/** A thread's last wait explains later idle time, so calls count from this long before a window. */
export const CALLS_LEAD_NS = 1e9;
/** Twice this is the skew beyond which a dispatch that ends before its submission is invalid. */
const MARGIN_NS = 0.5e6;

/** Invalid times make a capture incomplete wherever they lie, so these must also be provably valid. */
function dispatchesOutside(
  bounds: DispatchBounds,
  session: Session,
  scopes: Scopes,
  { fromNs, toNs }: Selector,
): boolean {
  const { clock: runs, latestNs } = scopes.device(session, bounds.device);
  const { clock } = runs.current;
  const { baseTick } = clock;
  if (!runs.unbroken || !clock.aligned || baseTick === undefined) return false;
  const ofTick = (tick: bigint): number => clock.toNs(Number(tick - baseTick));
  const ofHost = (ns: bigint): number => Number(ns - session.originNs);
  const { firstStartTick, lastEndTick, firstSubmitNs, corners } = bounds;
  const [startNs, endNs] = [ofTick(firstStartTick), ofTick(lastEndTick)];
  const submitNs = firstSubmitNs === 0n ? Infinity : ofHost(firstSubmitNs);
  const bendNs = endNs - startNs - Number(lastEndTick - firstStartTick) * clock.nsPerTick;
  return (
    (endNs + 2 * MARGIN_NS < fromNs || Math.min(startNs, submitNs) >= toNs) &&
    endNs <= latestNs &&
    Math.abs(bendNs) < MARGIN_NS &&
    corners.every((corner) => ofHost(corner.submitNs) < ofTick(corner.endTick) + MARGIN_NS)
  );
}

export function outsideWindow(
  type: ChunkType,
  numbers: BigUint64Array,
  session: Session,
  scopes: Scopes,
  selector: Selector,
): boolean {
  if (type === 'dispatch-events') {
    const outside = (own: DispatchBounds): boolean =>
      dispatchesOutside(own, session, scopes, selector);
    return dispatchBounds(numbers)?.every(outside) ?? false;
  }
  const calls = type === 'api-calls' && callBounds(numbers);
  if (!calls) return false;
  const [firstNs, lastNs] = [calls.firstNs, calls.lastNs].map((ns) =>
    Number(ns - session.originNs),
  );
  return lastNs < selector.fromNs - CALLS_LEAD_NS || firstNs >= selector.toNs;
}
