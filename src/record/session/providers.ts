import { HalprofError, invalid, wrapError } from '../../base/errors.js';
import type {
  CounterRecord,
  CounterSample,
  CounterSetRecord,
  ExecutableTrace,
} from '../../format/generated/records.js';
import { decodeRecords } from '../../format/record-codec.js';
import type { Backend } from '../native/addon.js';
import type { CaptureFilter } from '../recorder/filter.js';
import { CounterPlan } from './counter-plan.js';
import { OWN_PROCESS, pendingChunk, type PendingChunk } from './pending-chunk.js';
import type { Failures } from './failures.js';
import type { CounterSet, Settings } from './options.js';
import type { ProducerState } from './producer-state.js';

/** In the order that they are turned on. */
export const PROVIDED_FAMILIES = ['counters', 'executable-traces'] as const;
export type ProvidedFamily = (typeof PROVIDED_FAMILIES)[number];

type Awaitable<T> = T | Promise<T>;

export interface ProviderRequest {
  sessionId: number;
  counterSets: readonly CounterSet[];
  filter: CaptureFilter;
}

export interface ProviderLayout {
  counterSets?: readonly Partial<CounterSetRecord>[];
  counters?: readonly Partial<CounterRecord>[];
}

export interface ProviderRecords {
  counterSamples?: readonly Partial<CounterSample>[];
  traces?: readonly Partial<ExecutableTrace>[];
  /** How many the provider lost since the last drain. */
  dropped?: number;
}

/** Supplies one family's records. A step that fails must first undo its own part. */
export interface Provider {
  /** Before the sink is touched. It refuses what it cannot do, and turns nothing on. */
  prepare?(request: ProviderRequest): Awaitable<ProviderLayout | void>;
  enable(): Awaitable<void>;
  /** At each flush and at the end: hands over what has finished. */
  drain(): Awaitable<ProviderRecords | void>;
  /** Once for each `enable` that succeeded, whatever has failed since. */
  disable(): Awaitable<void>;
}

async function step<T>(family: ProvidedFamily, name: string, call: () => Awaitable<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    throw wrapError(`the ${family} provider's ${name}`, error);
  }
}

/** The providers of one session, through its life. */
export class ProviderSet {
  /** What native producers are to collect. Their gates enable it, and their rings drain it. */
  readonly plan: CounterPlan | undefined;
  readonly #inProcess: boolean;
  readonly #wanted: [ProvidedFamily, Provider][];
  readonly #enabled: [ProvidedFamily, Provider][] = [];
  readonly #settings: Settings;
  readonly #drained: PendingChunk[] = [];

  /**
   * Refuses families that have no source, and options that they cannot work with. A family with no
   * provider comes from the GPUs, if there are any.
   */
  constructor(
    available: ReadonlyMap<ProvidedFamily, Provider>,
    settings: Settings,
    gpus: { backend: Backend; inProcess: boolean } | undefined,
  ) {
    const families = PROVIDED_FAMILIES.filter((family) => settings.families.includes(family));
    const unprovided = families.filter((family) => !available.has(family));
    this.#settings = settings;
    this.#wanted = [...available].filter(([family]) => families.includes(family));
    this.#wanted.sort(([a], [b]) => families.indexOf(a) - families.indexOf(b));
    this.#inProcess = gpus?.inProcess ?? false;
    if (unprovided.length > 0 && !gpus) {
      const remedy = "a runtime can supply them through 'halprof/experimental'";
      throw new HalprofError(
        'UNIMPLEMENTED',
        `beginProfiling: '${unprovided[0]}' come from an AMD GPU, and the driver is 'host': ${remedy}`,
      );
    }
    if (families.includes('counters') && settings.counterSets.length === 0) {
      throw invalid("beginProfiling: the 'counters' family needs counterSets");
    }
    if (
      families.includes('executable-traces') &&
      settings.filter.isEmpty &&
      !settings.traceKernel
    ) {
      throw invalid(
        "beginProfiling: the 'executable-traces' family needs a filter or traceKernel, as traces are large",
      );
    }
    if (!gpus || unprovided.length === 0) return;
    this.plan = new CounterPlan(gpus.backend, settings, {
      counts: unprovided.includes('counters'),
      traces: unprovided.includes('executable-traces'),
    });
  }

  /** Returns the chunks that describe the counters. */
  async prepare(sessionId: number): Promise<PendingChunk[]> {
    const { counterSets, filter } = this.#settings;
    const chunks: PendingChunk[] = [];
    if (this.#inProcess) await this.plan?.tryHere();
    for (const [family, provider] of this.#wanted) {
      await step(family, 'prepare', async () => {
        const layout =
          (await provider.prepare?.({ sessionId, counterSets, filter: filter.options })) ?? {};
        if (layout.counterSets?.length)
          chunks.push(pendingChunk('counter-sets', OWN_PROCESS, layout.counterSets));
        if (layout.counters?.length)
          chunks.push(pendingChunk('counters', OWN_PROCESS, layout.counters));
      });
    }
    return chunks;
  }

  async enable(): Promise<void> {
    for (const [family, provider] of this.#wanted) {
      await step(family, 'enable', () => provider.enable());
      this.#enabled.push([family, provider]);
    }
  }

  /** Takes every provider's records, whichever of them fails, and keeps them for `chunks`. */
  async drain(failures: Failures): Promise<void> {
    for (const [family, provider] of this.#enabled) {
      await failures.attempt(`the ${family} provider's drain`, async () => {
        const { counterSamples = [], traces = [], dropped = 0 } = (await provider.drain()) ?? {};
        // Encoding copies the records, and throws here if one is malformed.
        this.#drained.push(
          pendingChunk('counter-samples', OWN_PROCESS, counterSamples),
          ...traces.map((trace) => pendingChunk('executable-traces', OWN_PROCESS, [trace])),
          pendingChunk(
            family === 'counters' ? 'counter-samples' : family,
            OWN_PROCESS,
            [],
            dropped,
          ),
        );
      });
    }
  }

  /** What was drained and the filter selects. The SDK's metadata must have been read by now. */
  chunks(sdk: ProducerState): PendingChunk[] {
    const { filter } = this.#settings;
    const selects = (record: CounterSample | ExecutableTrace): boolean =>
      ('scope' in record && record.scope === 'device-time-range') ||
      (filter.selectsPlace(
        record.device,
        record.queue,
        record.commandBufferId,
        record.commandIndex,
      ) &&
        sdk.selectsFunction(Number(record.executableId), record.functionOrdinal));
    const filtered = (pending: PendingChunk): PendingChunk => {
      const type = pending.type as 'counter-samples' | 'executable-traces';
      return pendingChunk(
        type,
        OWN_PROCESS,
        decodeRecords(type, pending.payload).filter(selects),
        pending.dropped,
      );
    };
    return this.#drained
      .splice(0)
      .map((pending) => (filter.isEmpty ? pending : filtered(pending)))
      .filter((pending) => pending.payload.count > 0 || pending.dropped > 0);
  }

  /** Disables the providers in reverse order, every one of them even if some fail. */
  async disable(failures: Failures): Promise<void> {
    for (const [family, provider] of this.#enabled.splice(0).reverse()) {
      await failures.attempt(`the ${family} provider's disable`, () => provider.disable());
    }
  }
}
