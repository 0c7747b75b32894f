// Gathers the counter values of one process into a sample for each dispatch.
import { ensure } from '../../../base/maps.js';
import { textKey } from '../../../base/text-key.js';
import type {
  CounterRecord,
  CounterSample,
  CounterSetRecord,
} from '../../../format/generated/records.js';
import { CounterFlag } from '../../../format/generated/words.js';
import { DeviceCell as Cell } from '../rows.js';
import type { Row } from '../sorted-rows.js';
import type { Trace } from '../trace.js';
import { Recent } from './recent.js';

/** What a sample repeats of its dispatch. */
type Sampled = Partial<CounterSample>;

const bitsOf = (value: number): bigint => new BigUint64Array(Float64Array.of(value).buffer)[0];

export class CounterRecords {
  /** Not yet written. */
  readonly sets: Partial<CounterSetRecord>[] = [];
  readonly counters: Partial<CounterRecord>[] = [];
  readonly dispatches = new Recent<Sampled>();
  private readonly values = new Map<Sampled, Map<number, number>>();
  private readonly setIds = new Map<string, bigint>();
  private lastSampleId = 0n;

  constructor(private readonly trace: Trace) {}

  add({ cells, at }: Row): void {
    const dispatch = this.dispatches.get(cells[at + Cell.DispatchId]) ?? {};
    const values = ensure(this.values, dispatch, () => new Map<number, number>());
    for (let i = at + Cell.FirstCounter; i < at + Cell.WIDTH && cells[i] !== 0; i += 2) {
      values.set(cells[i], (values.get(cells[i]) ?? 0) + cells[i + 1]);
    }
  }

  /** The samples since the last call. It adds their new sets to `sets` and `counters`. */
  takeSamples(): Sampled[] {
    const { counterIsFloat } = this.trace;
    const samples = [...this.values].map(([dispatch, values]): Sampled => ({
      ...dispatch,
      scope: 'dispatch',
      sampleId: ++this.lastSampleId,
      counterSetId: this.setOf(dispatch.device ?? null, [...values.keys()]),
      values: [...values].map(([name, n]) => (counterIsFloat.get(name) ? bitsOf(n) : BigInt(n))),
    }));
    this.values.clear();
    return samples;
  }

  private setOf(device: number | null, names: number[]): bigint {
    return ensure(this.setIds, textKey(`${device} ${names.join()}`), () => {
      const counterSetId = BigInt(this.setIds.size + 1);
      const count = names.length;
      this.sets.push({
        device,
        counterSetId,
        counterCount: count,
        sampleValueCount: count,
      });
      names.forEach((name, ordinal) => {
        this.counters.push({
          device,
          counterSetId,
          flags: this.trace.counterIsFloat.get(name) ? CounterFlag.Fractional : 0,
          counterOrdinal: ordinal,
          sampleValueOffset: ordinal,
          sampleValueCount: 1,
          name: this.trace.texts.text(name),
        });
      });
      return counterSetId;
    });
  }
}
