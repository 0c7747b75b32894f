// Decides whether what a site holds grows through the run, and by how much.
//
// The run is cut into parts with equal numbers of kernels, and each part has a floor: the fewest
// allocations that the site held in it. Buffers that come and go leave the floors alone. Weights
// raise them once, and a cache until it is full. A leak raises them up to the end.
import type { Level, LevelHistory } from './level-history.js';

/** Finer parts see better where growth stops. But a part must span a step, or floors go up and down. */
const PART_COUNTS = [32, 16, 8];
/** What a program frees as it exits may come before its very last kernels. */
const JUDGED_SHARE = 0.98;
/** Fewer rises may be buffers that are made on first use. */
const MIN_RISES = 5;
/** Growth must last this share of the run, and never pause for as long. */
const LONG_SHARE = 1 / 4;
/** A leak may end this share of the run early, as when a program writes its results. */
const EPILOGUE_SHARE = 0.1;
/** Growth is levelling off if its last third adds less than this share of what the middle one did. */
const LEVELLING_OFF = 0.4;
/** A part that adds this many times the bytes of any late one is still start-up. */
const START_UP_RATIO = 4;

/** What one site of one process held over time. */
export interface Holdings {
  history: LevelHistory;
  /** What it had when the capture or the window began. */
  initial: Level;
  level: Level;
  /** When it held the most allocations. */
  peak: Level;
  /** Of its first and last allocations. */
  firstNs: number;
  lastNs: number;
}

export interface Growth extends Level {
  firstNs: number;
  lastNs: number;
}

const less = (a: Level, b: Level): Level => ({
  count: a.count - b.count,
  bytes: a.bytes - b.bytes,
});

/** The part from which the floors rise to the end, or undefined if they do not. None falls from `first` on. */
function startOfRise(counts: number[], first: number): number | undefined {
  const last = counts.length - 1;
  // The parts whose floor is above the one before, latest first.
  const rises: number[] = [];
  let longestPause = 0;
  for (let part = last; part > first; part--) {
    if (counts[part] === counts[part - 1]) continue;
    const pause = (rises.at(-1) ?? part) - part;
    if (pause > LONG_SHARE * counts.length) break;
    longestPause = Math.max(longestPause, pause);
    rises.push(part);
  }
  if (rises.length < MIN_RISES) return undefined;
  if (last - rises[0] > Math.max(longestPause - 1, EPILOGUE_SHARE * counts.length))
    return undefined;
  const start = rises[rises.length - 1] - 1;
  if (last - start < LONG_SHARE * counts.length) return undefined;
  const third = Math.round((last - start) / 3);
  const [early, middle, late] = [last - 2 * third, last - third, last].map((part) => counts[part]);
  const keepsGoing = late - early >= 3 && late - middle >= LEVELLING_OFF * (middle - early);
  return keepsGoing ? start : undefined;
}

/** `floors` are those of the parts in which the site grew, and `boundsNs` their starts. */
function measure(site: Holdings, floors: Level[], boundsNs: number[]): Growth {
  const rises = floors.slice(1).map((floor, part) => less(floor, floors[part]));
  const late = rises.slice(rises.length >> 1);
  const [count, bytes] = (['count', 'bytes'] as const).map((key) =>
    Math.max(...late.map((rise) => rise[key])),
  );
  /** Whether the leak alone could take the site from one level to the other in a few parts. */
  const near = (from: Level, to: Level): boolean => {
    const rise = less(to, from);
    return rise.count >= 0 && rise.count <= 3 * count && rise.bytes <= 3 * bytes;
  };
  const start = 1 + rises.findLastIndex((rise) => rise.bytes > START_UP_RATIO * bytes);
  // The floors miss a little at each end. Exact levels take their place, unless those include
  // weights or buffers in flight, or the program has freed everything.
  const whole = near(site.initial, floors[start]);
  const lastFloor = floors[floors.length - 1];
  const top = [site.level, site.peak].find((level) => near(lastFloor, level));
  const next = site.history.stretches().find(({ lastNs }) => lastNs > boundsNs[start]);
  return {
    ...less(top ?? lastFloor, whole ? site.initial : floors[start]),
    firstNs: whole ? site.firstNs : (next?.firstNs ?? site.firstNs),
    lastNs: top ? site.lastNs : boundsNs[floors.length - 1],
  };
}

/** What the site has leaked, if anything. `timeOfShare` says when a share of the run was done. */
export function growthOf(
  site: Holdings,
  timeOfShare: (share: number) => number,
): Growth | undefined {
  for (const parts of PART_COUNTS) {
    const boundsNs = Array.from({ length: parts + 1 }, (_, part) =>
      timeOfShare((JUDGED_SHARE * part) / parts),
    );
    const floors = site.history.floors(boundsNs);
    const counts = floors.map(({ count }) => count);
    const lastFall = counts.findLastIndex((count, part) => count < counts[part - 1]);
    if (lastFall > LONG_SHARE * parts) continue;
    const start = startOfRise(counts, Math.max(0, lastFall));
    if (start === undefined) return undefined;
    const growth = measure(site, floors.slice(start), boundsNs.slice(start));
    return growth.bytes > 0 && growth.count > 0 ? growth : undefined;
  }
  return undefined;
}
