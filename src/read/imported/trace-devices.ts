import { ensure } from '../../base/maps.js';
import { ABSENT } from '../../format/layout.js';

/** What a trace says of a GPU. */
export interface DeviceFacts {
  name?: string;
  gfxTarget?: string;
  /** Give it only with a host name: with that, it tells when two traces saw one GPU. */
  pciAddress?: string;
}

/** How far apart the numbers of GPUs are put that have the same number on different hosts. */
const RENUMBER_STEP = 1000;

/** From the `domain` and `location_id` of a rocprofv3 agent. */
export function pciAddress(domain: number, location: number): string {
  if (!(location > 0)) return '';
  const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, '0');
  return `${hex(domain, 4)}:${hex(location >> 8, 2)}:${hex((location >> 3) & 31, 2)}.${location & 7}`;
}

/** The GPUs that a trace's events name. They keep the tool's numbers, unless two have the same. */
export class TraceDevices {
  readonly facts = new Map<number, DeviceFacts>();
  /** Numbers in events that turned out to stand for another GPU's. */
  readonly aliases = new Map<number, number>();
  private readonly scopes = new Map<unknown, Map<number, number>>();

  /** The capture's number for the GPU that is `number` in `scope`, such as a host or a rank. */
  use(number: number, scope?: unknown, facts?: DeviceFacts): number {
    if (!(number >= 0 && number < 2 ** 31)) return ABSENT;
    const own = this.numbersIn(scope);
    let device = own.get(number);
    if (device === undefined) {
      for (device = number; this.facts.has(device);) device += RENUMBER_STEP;
      own.set(number, device);
      this.facts.set(device, { ...facts });
    }
    return device;
  }

  /** From the tool's numbers to the capture's. */
  numbersIn(scope: unknown): Map<number, number> {
    return ensure(this.scopes, scope, () => new Map());
  }
}
