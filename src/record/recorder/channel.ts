import { ChunkId, RangeEventWord } from '../../format/generated/words.js';
import { ringsByMethod } from '../generated/writers.js';
import { addon, type Backend } from '../native/addon.js';
import type { Gate } from './gate.js';
import { RingWriter } from './ring-writer.js';
import { SessionView } from './session-view.js';

/** One thread's way into a device's sessions. All of the thread's recorders share its rings. */
export class Channel {
  readonly threadId = addon().threadId;
  readonly rings: ReturnType<typeof ringsByMethod> & { range: RingWriter };
  #view: SessionView | undefined;

  constructor(
    readonly backend: Backend,
    readonly gate: Gate,
  ) {
    this.rings = {
      ...ringsByMethod((method, type, slotWords) => new RingWriter(this, method, type, slotWords)),
      range: new RingWriter(this, 'range', ChunkId.RangeEvents, RangeEventWord.WORDS),
    };
  }

  /** Undefined if the session of `epoch` has just stopped admitting. */
  view(epoch: number): SessionView | undefined {
    if (this.#view?.epoch === epoch) return this.#view;
    const terms = this.backend.sessionTerms(epoch);
    return (this.#view = terms && new SessionView(epoch, terms, this.backend));
  }

  /** Hands over what the rings hold. Later events are not recorded. */
  close(): void {
    this.backend.close();
    for (const ring of Object.values(this.rings)) ring.release();
  }
}
