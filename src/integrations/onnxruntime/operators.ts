// Reads the operators of each run out of a profile.
import { Origin, align, type HostBracket, type PlacedRun, type InferenceRun } from './alignment.js';
import type { ProfileEvent, ProfileFile } from './profile-file.js';

export interface ProfiledRun extends PlacedRun {
  operators: ProfileEvent[];
  /** How many more there were, whose lines could not be read. */
  unreadable: number;
}

const isSession = (event: ProfileEvent | undefined, name: string): event is ProfileEvent =>
  event?.cat === 'Session' && event.name === name;

function spansNamed(file: ProfileFile, name: string): ProfileEvent[] {
  return [...file.events(`"${name}"`)].filter((event) => isSession(event, name));
}

/** The runs that succeeded and that the profile holds to their end. */
export function* profiledRuns(
  file: ProfileFile,
  load: HostBracket,
  runs: readonly InferenceRun[],
): Generator<ProfiledRun> {
  let loadedAt = 0;
  for (const event of file.events('"session_initialization"')) {
    loadedAt = event ? event.ts + event.dur : 0;
    break;
  }
  const loaded = new Origin(load, { ts: 0, dur: loadedAt });
  const placements = align(loaded, runs, spansNamed(file, 'model_run')).values();

  let operators: ProfileEvent[] = [];
  let unreadable = 0;
  // If, Loop and Scan end right after a subgraph, whose own operators already hold its time.
  const afterSubgraph = new Set<number>();
  for (const event of file.events()) {
    if (!event) {
      unreadable++;
    } else if (event.cat === 'Node') {
      if (!afterSubgraph.delete(event.tid) && event.name.endsWith('_kernel_time'))
        operators.push(event);
    } else if (event.cat === 'Session' && event.name.endsWith('Executor::Execute')) {
      afterSubgraph.add(event.tid);
    } else if (isSession(event, 'model_run')) {
      const placement = placements.next().value;
      if (placement) yield { ...placement, operators, unreadable };
      [operators, unreadable] = [[], 0];
      afterSubgraph.clear();
    }
  }
}
