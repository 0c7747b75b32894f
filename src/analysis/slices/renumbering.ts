// Each timeline numbers symbols, queues and the like as it meets them, so one that reads only some
// slices has numbers of its own. Sessions, processes and steps have the same numbers in all.
import type { Arena } from '../../base/arena.js';
import { ABSENT } from '../../format/layout.js';
import type { Build } from '../../model/builds.js';
import type { StepRange } from '../../model/ranges.js';
import type { Device, Process, Scopes, Session } from '../../model/scopes.js';
import { kernelId, TIMING_SOURCES } from '../../model/symbols.js';
import { Labels, type CallLabel } from '../time-order/labels.js';

/** What the ids stand for that a timeline has given out since it last said. Each list is in their order. */
export interface NewIds {
  symbols: string[];
  builds: [key: string, build: Build][];
  devices: [session: number, word: number][];
  queues: [process: number, deviceWord: number, queueWord: number, source: number][];
  callLabels: (CallLabel | undefined)[];
  rangeLabels: (string | null)[];
  /** All of them. Subtotals that are cloned together with this refer to the very same objects. */
  identities: Scopes['identities'];
}

/** The entries of a map, as another thread can take them. */
export const byProcessIndex = <T>(map: ReadonlyMap<Process, T>): [number, T][] =>
  [...map].map(([{ index }, value]) => [index, value]);

export class IdReporter {
  private told = { symbols: 0, builds: 0, devices: 0, queues: 0, calls: 0, ranges: 0 };

  constructor(private readonly scopes: Scopes) {}

  takeNew(): NewIds {
    const { symbols, builds, devices, queues, identities } = this.scopes;
    const [{ calls, ranges }, { told }] = [Labels.of(this.scopes), this];
    this.told = {
      symbols: symbols.count,
      builds: builds.list.length,
      devices: devices.length,
      queues: queues.length,
      calls: calls.length,
      ranges: ranges.length,
    };
    return {
      symbols: Array.from({ length: symbols.count - told.symbols }, (_, i) =>
        symbols.symbol(told.symbols + i),
      ),
      builds: builds.list
        .slice(told.builds)
        .map((build, i) => [builds.keys[told.builds + i], build]),
      devices: devices
        .slice(told.devices)
        .map(({ session, number }) => [session.index, number ?? ABSENT]),
      queues: queues
        .slice(told.queues)
        .map(({ process, device, number, source }) => [
          process.index,
          device.number ?? ABSENT,
          number ?? ABSENT,
          TIMING_SOURCES.indexOf(source),
        ]),
      callLabels: calls.slice(told.calls),
      rangeLabels: ranges.slice(told.ranges),
      identities,
    };
  }
}

/** Our id for each of theirs, where WebAssembly can look it up. */
class IdMap {
  ids: Int32Array = new Int32Array(0);
  private count = 0;

  constructor(private readonly arena: Arena) {}

  extend(ids: number[]): void {
    this.ids = this.arena.atLeast(this.ids, this.count + ids.length);
    this.ids.set(ids, this.count);
    this.count += ids.length;
  }
}

/** Turns the ids of one other timeline into ours. Each table is indexed by theirs. */
export class Renumbering {
  readonly symbols: number[] = [];
  readonly builds: number[] = [];
  private readonly maps: Record<'kernels' | 'queues' | 'callLabels' | 'rangeLabels', IdMap>;
  private devices = new Map<Device, Device | undefined>();
  private readonly sessions: Session[] = [];
  private readonly processes: Process[] = [];

  /** `steps` has our step ranges that no subtotal has claimed yet, by serial. */
  constructor(
    private readonly scopes: Scopes,
    private readonly steps: Map<number, StepRange>,
  ) {
    const map = (): IdMap => new IdMap(scopes.arena);
    this.maps = { kernels: map(), queues: map(), callLabels: map(), rangeLabels: map() };
  }

  get kernels(): Int32Array {
    return this.maps.kernels.ids;
  }

  get queues(): Int32Array {
    return this.maps.queues.ids;
  }

  get callLabels(): Int32Array {
    return this.maps.callLabels.ids;
  }

  get rangeLabels(): Int32Array {
    return this.maps.rangeLabels.ids;
  }

  /** Taken slice by slice, these give us the numbers that reading it all would have. */
  learn(news: NewIds): void {
    const [{ scopes, maps }, labels] = [this, Labels.of(this.scopes)];
    // `intern` takes one suffix off, and theirs have lost that already.
    const symbols = news.symbols.map((symbol) => scopes.symbols.intern(`${symbol}.kd`));
    for (const symbol of symbols) this.symbols.push(symbol);
    maps.kernels.extend(
      symbols.flatMap((symbol) => TIMING_SOURCES.map((_, source) => kernelId(symbol, source))),
    );
    for (const [key, build] of news.builds) this.builds.push(scopes.builds.intern(key, build));
    for (const [session, word] of news.devices) scopes.device(this.session(session), word);
    maps.queues.extend(
      news.queues.map(([process, ...words]) => scopes.queue(this.process(process), ...words).index),
    );
    maps.callLabels.extend(news.callLabels.map((call) => labels.internCall(call)));
    maps.rangeLabels.extend(news.rangeLabels.map((name) => labels.internRange(name)));
    this.devices = new Map(
      [...news.identities].map(([key, theirs]) => [theirs, scopes.identities.get(key)]),
    );
  }

  device(theirs: Device): Device {
    return this.devices.get(theirs) as Device;
  }

  session(index: number): Session {
    if (!this.sessions[index]) this.listScopes();
    return this.sessions[index];
  }

  process(index: number): Process {
    if (!this.processes[index]) this.listScopes();
    return this.processes[index];
  }

  takeStep(serial: number): StepRange {
    const step = this.steps.get(serial) as StepRange;
    this.steps.delete(serial);
    return step;
  }

  private listScopes(): void {
    for (const session of this.scopes.sessions.values()) {
      this.sessions[session.index] = session;
      for (const process of session.processes.values()) this.processes[process.index] = process;
    }
  }
}
