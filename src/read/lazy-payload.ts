import type { Payload } from '../format/record-codec.js';
import type { StoredRecords } from '../format/stored-records.js';

/** Records that are put in our layout only if somebody needs them so. */
export class LazyPayload implements Payload {
  private made: Uint8Array | undefined;

  constructor(
    readonly count: number,
    readonly stride: number,
    private readonly make: () => Uint8Array,
    readonly stored?: StoredRecords,
  ) {}

  get bytes(): Uint8Array {
    return (this.made ??= this.make());
  }
}
