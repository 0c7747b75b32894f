import type { Backend, SessionTerms } from '../native/addon.js';
import type { ExecutableFunction } from './events.js';
import { Filter } from './filter.js';

const IDS_PER_BLOCK = 1024;

/** What one thread knows of one session. It has its own filter, so it needs no other thread. */
export class SessionView {
  readonly filter: Filter;
  /** Whether the filter selects each function that it has been asked about. */
  readonly #selected = new WeakMap<ExecutableFunction, boolean>();
  #nextId = 0;
  #idsEnd = 0;

  constructor(
    readonly epoch: number,
    readonly terms: SessionTerms,
    private readonly backend: Backend,
  ) {
    this.filter = Filter.parse(terms.filter);
  }

  selectsFunction(target: ExecutableFunction | undefined): boolean {
    if (!this.filter.judgesNames) return true;
    if (target === undefined) return false;
    let selected = this.#selected.get(target);
    if (selected === undefined)
      this.#selected.set(target, (selected = this.filter.selectsName(target.name)));
    return selected;
  }

  /** An id that no event has. */
  newId(): number {
    if (this.#nextId === this.#idsEnd) {
      this.#nextId = this.backend.takeIds(IDS_PER_BLOCK);
      this.#idsEnd = this.#nextId + IDS_PER_BLOCK;
    }
    return this.#nextId++;
  }

  /** Whether the device made `id` before this session. */
  predates(id: number): boolean {
    return id > 0 && id < this.terms.firstId;
  }
}
