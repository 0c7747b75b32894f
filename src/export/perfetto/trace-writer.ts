// Perfetto's packets: track descriptors and track events, on one sequence with interned strings.
import { textKey } from '../../base/text-key.js';
import { baseOf, type Base } from '../../format/words.js';
import { ProtoWriter } from './proto-writer.js';

// The field numbers of Perfetto's trace.proto.
const TRACE_PACKET = 1;
const enum Packet {
  Timestamp = 8,
  SequenceId = 10,
  TrackEvent = 11,
  InternedData = 12,
  SequenceFlags = 13,
  TrackDescriptor = 60,
}
const enum Sequence {
  StateCleared = 1,
  NeedsState = 2,
}
const enum Track {
  Uuid = 1,
  Name = 2,
  Process = 3,
  Thread = 4,
  Parent = 5,
  Counter = 8,
}
const enum Process {
  Pid = 1,
  Name = 6,
}
const enum Thread {
  Pid = 1,
  Tid = 2,
  Name = 5,
}
const enum Counter {
  UnitName = 6,
}
const enum Event {
  Annotation = 4,
  Type = 9,
  NameId = 10,
  Track = 11,
  DoubleValue = 44,
  Flow = 47,
  TerminatingFlow = 48,
}
const enum EventType {
  Begin = 1,
  End,
  Instant,
  Counter,
}
const enum Annotation {
  NameId = 1,
  Uint = 3,
  StringId = 17,
  String = 6,
}
const enum Interned {
  EventNames = 2,
  AnnotationNames = 3,
  AnnotationStrings = 29,
}
const enum Entry {
  Id = 1,
  Text = 2,
}

/** Interning starts afresh after this many strings, which bounds its memory. */
const MAX_INTERNED = 1 << 16;
const INT64_MAX = 2n ** 63n - 1n;

/** Shown beside an event. Numbers are whole and not negative; null leaves the entry out. */
type Detail = string | number | bigint | null;
export type Details = Record<string, Detail>;

/**
 * The name of a detail that millions of events have. It remembers its interned id, and that of its
 * latest text, which spares two look-ups for each event. It belongs to one `TraceWriter`.
 */
export class DetailKey {
  /** The ids hold while this is the writer's `generation`. */
  generation = -1;
  id = 0;
  text: string | undefined = undefined;
  textId = 0;

  constructor(readonly name: string) {}
}

export const detailKeys = <Name extends string>(...names: Name[]): Record<Name, DetailKey> =>
  Object.fromEntries(names.map((name) => [name, new DetailKey(name)])) as Record<Name, DetailKey>;

export interface TrackDescription {
  uuid: number;
  name: string;
  parent?: number;
  /** Makes it a process, or with `tid` a thread. */
  pid?: number;
  tid?: number;
  /** Makes it a counter. */
  unit?: string;
}

/** Times are nanoseconds from the start of the capture. Events may come in any order. */
export class TraceWriter {
  /** The latest time of any event so far. */
  latestNs = 0;
  /** The same, since the caller last reset it. */
  recentNs = -Infinity;
  private readonly origin: Base;
  private readonly leastNs: number;
  private readonly mostNs: number;
  private readonly out = new ProtoWriter();
  /** By `Interned`. */
  private tables: Map<string, number>[] = [];
  private internedCount = MAX_INTERNED;
  /** How often interning has started afresh. */
  private generation = 0;
  /** Strings that the packet being written is the first to use. */
  private fresh: [Interned, number, string][] = [];
  /** The marks of the packet and the event that are open. */
  private packet = 0;
  private event = 0;

  /** `originNs` is the trace's timestamp for the start of the capture. */
  constructor(originNs: bigint) {
    this.origin = baseOf(originNs);
    this.leastNs = Math.max(Number(-originNs), Number.MIN_SAFE_INTEGER);
    this.mostNs = Math.min(Number(INT64_MAX - originNs), Number.MAX_SAFE_INTEGER);
  }

  get pendingBytes(): number {
    return this.out.length;
  }

  take(): Uint8Array {
    return this.out.take();
  }

  /** Whether a trace can show this time. It has no negative timestamps. Others are left out. */
  holds(ns: number): boolean {
    return ns >= this.leastNs && ns <= this.mostNs;
  }

  /** Describing a thread again renames it. */
  describe({ uuid, name, parent, pid, tid, unit }: TrackDescription): void {
    const { out } = this;
    const packet = out.begin(TRACE_PACKET);
    const track = out.uint(Packet.SequenceId, 1).begin(Packet.TrackDescriptor);
    out.uint(Track.Uuid, uuid);
    if (parent !== undefined) out.uint(Track.Parent, parent);
    if (pid === undefined) out.string(Track.Name, name);
    else {
      const owner = out.begin(tid === undefined ? Track.Process : Track.Thread);
      if (tid === undefined) out.uint(Process.Pid, pid).string(Process.Name, name);
      else out.uint(Thread.Pid, pid).uint(Thread.Tid, tid).string(Thread.Name, name);
      out.end(owner);
    }
    if (unit !== undefined) {
      const counter = out.begin(Track.Counter);
      out.string(Counter.UnitName, unit).end(counter);
    }
    out.end(track);
    out.end(packet);
  }

  /** It must overlap no other slice of its track: see `Lanes`. The trace must hold both times. */
  slice(track: number, name: string, startNs: number, endNs: number, details: Details): void {
    this.openSlice(track, name, startNs).details(details).closeSlice(track, endNs);
  }

  instant(track: number, name: string, ns: number, details: Details): void {
    if (this.holds(ns)) this.openInstant(track, name, ns).details(details).close();
  }

  counter(track: number, ns: number, value: number): void {
    if (!this.holds(ns)) return;
    this.open(EventType.Counter, track, ns);
    this.out.double(Event.DoubleValue, value);
    this.close();
  }

  /**
   * With `closeSlice`, the same as `slice` but with no object for the details, for events that come
   * in millions. Only arrows and details may be written between the two.
   */
  openSlice(track: number, name: string, startNs: number): this {
    this.open(EventType.Begin, track, startNs);
    return this.name(name);
  }

  closeSlice(track: number, endNs: number): void {
    this.close();
    this.open(EventType.End, track, endNs);
    this.close();
  }

  /** With `close`, the same for an instant whose time the trace holds. */
  openInstant(track: number, name: string, ns: number): this {
    this.open(EventType.Instant, track, ns);
    return this.name(name);
  }

  close(): void {
    this.out.end(this.event);
    if (this.fresh.length > 0) this.defineStrings();
    this.out.end(this.packet);
  }

  startArrow(flow: number): this {
    this.out.fixed64(Event.Flow, flow);
    return this;
  }

  endArrow(flow: number): this {
    this.out.fixed64(Event.TerminatingFlow, flow);
    return this;
  }

  detail(key: DetailKey, value: Detail): this {
    if (value !== null) this.annotate(key, value);
    return this;
  }

  details(details: Details): this {
    for (const key in details) this.detail(new DetailKey(key), details[key]);
    return this;
  }

  /** Counts a time as seen, for an event that is written later. */
  note(ns: number): void {
    if (ns > this.latestNs) this.latestNs = ns;
    if (ns > this.recentNs) this.recentNs = ns;
  }

  private open(type: EventType, track: number, ns: number): void {
    const { out } = this;
    this.note(ns);
    const restart = this.internedCount >= MAX_INTERNED;
    if (restart) {
      this.tables = [];
      this.internedCount = 0;
      this.generation++;
    }
    this.packet = out.begin(TRACE_PACKET);
    out.sum(Packet.Timestamp, this.origin, Math.round(ns));
    const flags = Sequence.NeedsState + (restart ? Sequence.StateCleared : 0);
    out.uints(Packet.SequenceId, 1, Packet.SequenceFlags, flags);
    this.event = out.begin(Packet.TrackEvent);
    out.uints(Event.Type, type, Event.Track, track);
  }

  private name(name: string): this {
    this.out.uint(Event.NameId, this.intern(Interned.EventNames, name));
    return this;
  }

  private annotate(key: DetailKey, value: NonNullable<Detail>): void {
    const { out } = this;
    if (key.generation !== this.generation) {
      key.generation = this.generation;
      key.id = this.intern(Interned.AnnotationNames, key.name);
      key.text = undefined;
    }
    if (typeof value === 'string') {
      if (value !== key.text) key.textId = this.intern(Interned.AnnotationStrings, value);
      key.text = value;
      out.nestedUints(Event.Annotation, Annotation.NameId, key.id, Annotation.StringId, key.textId);
      return;
    }
    const number = typeof value === 'number' ? value : Number(value);
    if (number <= Number.MAX_SAFE_INTEGER) {
      out.nestedUints(Event.Annotation, Annotation.NameId, key.id, Annotation.Uint, number);
      return;
    }
    // Perfetto's viewer would round a larger number, or show it as negative.
    const annotation = out.begin(Event.Annotation);
    out.uint(Annotation.NameId, key.id).string(Annotation.String, String(value)).end(annotation);
  }

  private intern(kind: Interned, text: string): number {
    const table = (this.tables[kind] ??= new Map());
    const key = textKey(text);
    let id = table.get(key);
    if (id === undefined) {
      table.set(key, (id = table.size + 1));
      this.fresh.push([kind, id, text]);
      this.internedCount++;
    }
    return id;
  }

  private defineStrings(): void {
    const { out } = this;
    const data = out.begin(Packet.InternedData);
    for (const [kind, id, text] of this.fresh) {
      const entry = out.begin(kind);
      out.uint(Entry.Id, id).string(Entry.Text, text).end(entry);
    }
    out.end(data);
    this.fresh = [];
  }
}
