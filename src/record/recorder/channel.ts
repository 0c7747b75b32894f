import {
  ChunkId,
  ClockCorrelationWord,
  DispatchEventWord,
  EventRelationshipWord,
  HostExecutionEventWord,
  MemoryEventWord,
  QueueDeviceEventWord,
  QueueEventWord,
  RangeEventWord,
} from '../../format/generated/words.js';
import { addon, type Backend } from '../native/addon.js';
import type { Gate } from './gate.js';
import { RingWriter } from './ring-writer.js';
import { SessionView } from './session-view.js';

/** One thread's way into a device's sessions. All of the thread's recorders share its rings. */
export class Channel {
  readonly threadId = addon().threadId;
  readonly queueEvents: RingWriter;
  readonly memoryEvents: RingWriter;
  readonly hostExecutions: RingWriter;
  readonly dispatches: RingWriter;
  readonly deviceQueueEvents: RingWriter;
  readonly clockSamples: RingWriter;
  readonly relationships: RingWriter;
  readonly ranges: RingWriter;
  readonly #rings: RingWriter[] = [];
  #view: SessionView | undefined;

  constructor(
    readonly backend: Backend,
    readonly gate: Gate,
    /** The owner is the thread that opened the device. Only it opens and closes the gate. */
    readonly role: 'owner' | 'guest',
  ) {
    const ring = (method: string, type: ChunkId, slotWords: number): RingWriter => {
      const writer = new RingWriter(this, method, type, slotWords);
      this.#rings.push(writer);
      return writer;
    };
    this.queueEvents = ring('queueEvent', ChunkId.QueueEvents, QueueEventWord.WORDS);
    this.memoryEvents = ring('memoryEvent', ChunkId.MemoryEvents, MemoryEventWord.WORDS);
    this.hostExecutions = ring(
      'hostExecution',
      ChunkId.HostExecutionEvents,
      HostExecutionEventWord.WORDS,
    );
    this.dispatches = ring('dispatch', ChunkId.DispatchEvents, DispatchEventWord.WORDS);
    this.deviceQueueEvents = ring(
      'deviceQueueEvent',
      ChunkId.QueueDeviceEvents,
      QueueDeviceEventWord.WORDS,
    );
    this.clockSamples = ring('clockSample', ChunkId.ClockCorrelations, ClockCorrelationWord.WORDS);
    this.relationships = ring(
      'relationship',
      ChunkId.EventRelationships,
      EventRelationshipWord.WORDS,
    );
    this.ranges = ring('range', ChunkId.RangeEvents, RangeEventWord.WORDS);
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
    for (const ring of this.#rings) ring.release();
  }
}
