// What a session has the GPUs count and trace. hal/hsa/counters/plan.h describes the plan's text.
import { HalprofError, invalid } from '../../base/errors.js';
import { sha256 } from '../../base/sha256.js';
import type { CounterRecord, CounterSetRecord } from '../../format/generated/records.js';
import { CollectionFlag, CounterFlag } from '../../format/generated/words.js';
import { ABSENT } from '../../format/layout.js';
import {
  GFX_TARGETS,
  isKnownTarget,
  takesMaximum,
  type HardwareCounter,
} from '../../model/counters/catalogue.js';
import { counterName, countersFor, packSets } from '../../model/counters/counter-sets.js';
import type { Problem } from '../../model/problems.js';
import { DEVICES_PER_COUNTER_SET, MAX_COUNTER_PLAN_BYTES } from '../generated/protocol.js';
import type { Backend } from '../native/addon.js';
import type { Settings } from './options.js';

/** Keeps a plan within its size limit. Each set of them takes a launch of every kernel. */
const MAX_COUNTERS = 256;
/** The codes of the problems that producers log about one plan, with its id before the message. */
const PLAN_PROBLEMS = ['COUNTERS_UNAVAILABLE', 'TRACES_MISSING'];

interface PlannedSet {
  name: string;
  target: string;
  counters: HardwareCounter[];
}

/** Never 0. Equal things get the same id in every session, so a producer prepares each only once. */
const idOf = (value: unknown): number => sha256(JSON.stringify(value)).readUInt32LE() || 1;

export class CounterPlan {
  readonly text: string;
  /** For the session's first record. */
  readonly collection: number;
  readonly #id: number;
  readonly #sets = new Map<number, PlannedSet>();
  /** The GPUs that the filter selects. */
  readonly #gpus: { index: number; target: string }[];
  readonly #counts: boolean;

  /** Refuses counters that do not exist, or that these GPUs are known to lack. */
  constructor(
    private readonly backend: Backend,
    { counterSets, counterMode, filter, traceKernel }: Settings,
    { counts, traces }: { counts: boolean; traces: boolean },
  ) {
    const { device, queue = ABSENT, function: selected = '*' } = filter.options;
    const all = backend.gpus();
    this.#gpus = all
      .map(({ gfxTarget }, index) => ({ index, target: gfxTarget }))
      .filter(({ index }) => index === (device ?? index));
    this.#counts = counts;
    if (counts) this.#planSets(counterSets);
    const intervals = counterMode === 'interval';
    if (intervals && traces) {
      throw invalid('a thread trace disturbs the program, so it cannot go with interval counters');
    }
    const glob = traceKernel ?? selected;
    if (traces && glob.includes('\0'))
      throw invalid('the kernels to trace have a NUL in their glob');
    const place = device === undefined ? '*' : (all.at(device)?.pciAddress ?? 'none');
    const body = [
      `${counterMode} ${queue} ${place}`,
      ...[...this.#sets].flatMap(([id, { target, counters }]) => [
        `set ${target} ${id}`,
        ...counters.map(({ block, event }) => `counter ${block} ${event}`),
      ]),
      ...(traces ? [`trace ${glob}`] : []),
    ].join('\n');
    this.#id = idOf(body);
    this.text = `plan ${this.#id} ${body}`;
    if (Buffer.byteLength(this.text) >= MAX_COUNTER_PLAN_BYTES) {
      throw invalid('the counters and the glob to trace are too long: ask for fewer');
    }
    this.collection = intervals
      ? 0
      : CollectionFlag.Serialized | (counts ? CollectionFlag.CountsDispatches : 0);
  }

  /** Rejects, with the remedy, if aqlprofile in this process can serve none of the GPUs. */
  async tryHere(): Promise<void> {
    let failure: unknown;
    for (const { index, target } of this.#gpus) {
      try {
        await this.backend.tryCounters(index, this.text);
        if (!this.#counts || [...this.#sets.values()].some((set) => set.target === target)) return;
        const remedy = 'see `halprof counters`, or give them as BLOCK:EVENT';
        failure ??= new HalprofError(
          'UNIMPLEMENTED',
          `halprof has no such counters for ${target}: ${remedy}`,
        );
      } catch (error) {
        failure ??= error;
      }
    }
    throw (failure as Error | undefined) ?? invalid('filter.device is not an AMD GPU');
  }

  /** These two add the names to a producer's record. They are false if another plan had it. */
  nameSet(record: CounterSetRecord): boolean {
    const set = this.#setOf(record);
    if (set) record.name = set.name;
    return set !== undefined;
  }

  nameCounter(record: CounterRecord): boolean {
    const counter = this.#setOf(record)?.counters.at(record.counterOrdinal);
    if (!counter) return false;
    const { name, block, unit, description } = counter;
    const flags = CounterFlag.Raw | (takesMaximum(block) ? CounterFlag.Maximum : 0);
    Object.assign(record, { name, blockName: block, unit, description, flags });
    return true;
  }

  /** A problem from a producer's log, unless it is about some other plan than `plan`. */
  static ownProblem(
    plan: CounterPlan | undefined,
    { code, message }: Problem,
  ): Problem | undefined {
    if (!PLAN_PROBLEMS.includes(code)) return { code, message };
    const prefix = `${plan && plan.#id} `;
    return message.startsWith(prefix) ? { code, message: message.slice(prefix.length) } : undefined;
  }

  #setOf({ counterSetId }: { counterSetId: bigint }): PlannedSet | undefined {
    return this.#sets.get(Number(counterSetId / BigInt(DEVICES_PER_COUNTER_SET)));
  }

  #planSets(asked: Settings['counterSets']): void {
    if (asked.reduce((sum, { counters }) => sum + counters.length, 0) > MAX_COUNTERS) {
      throw invalid(`a session can have ${MAX_COUNTERS} counters at most`);
    }
    const present = [...new Set(this.#gpus.map(({ target }) => target))];
    // HSA_OVERRIDE_GFX_VERSION can make a program see another target than the driver's.
    const targets = new Set([...present, ...GFX_TARGETS]);
    asked.forEach(({ name = 'counters', counters }, index) => {
      const names = counters.map(counterName);
      const lacked = names.find((one) => present.every((t) => countersFor(one, t).length === 0));
      if (lacked && present.length > 0 && present.every(isKnownTarget)) {
        const list = `halprof counters --gfx ${present[0]}`;
        throw invalid(
          `${present.join(' and ')} cannot count ${lacked}: \`${list}\` lists what can be`,
        );
      }
      for (const target of targets) {
        const sets = packSets(names.flatMap((one) => countersFor(one, target)));
        sets.forEach((packed, part) => {
          const set = {
            name: sets.length > 1 ? `${name} ${part + 1}` : name,
            target,
            counters: packed,
          };
          this.#sets.set(idOf([index, set]), set);
        });
      }
    });
  }
}
