import { ChunkId, RangeEventWord } from '../../format/generated/words.js';
import { ringsByMethod } from '../generated/writers.js';
import { addon, type Backend } from '../native/addon.js';
import { encodeLogEntry } from '../native/log-entries.js';
import { GateSlot, type Gate } from './gate.js';
import { RingWriter } from './ring-writer.js';
import { SessionView } from './session-view.js';

/** Names stay for the life of the device, so a thread's later ones are all recorded as one. */
const MAX_CALL_NAMES = 4096;
const OTHER_CALLS = '(other calls)';

/** One thread's way into a device's sessions. All of the thread's recorders share its rings. */
export class Channel {
  readonly threadId = addon().threadId;
  readonly rings: ReturnType<typeof ringsByMethod> & { range: RingWriter };
  readonly #callNames = new Map<string, number>();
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

  /** Registers the name when this thread first uses it. */
  callNameId(name: string): number {
    const known = this.#callNames.get(name);
    if (known !== undefined) return known;
    if (this.#callNames.size >= MAX_CALL_NAMES && name !== OTHER_CALLS)
      return this.callNameId(OTHER_CALLS);
    const nameId = Atomics.add(this.gate, GateSlot.LastCallNameId, 1) + 1;
    this.backend.appendMetadata(encodeLogEntry('call-names', { nameId, name }));
    this.#callNames.set(name, nameId);
    return nameId;
  }

  /** Hands over what the rings hold. Later events are not recorded. */
  close(): void {
    this.backend.close();
    for (const ring of Object.values(this.rings)) ring.release();
  }
}
