// The tree of tracks. Each is described when it is first used.
import type { Device, Process, Queue } from '../../model/scopes.js';
import { Lanes } from './lanes.js';
import type { TraceWriter, TrackDescription } from './trace-writer.js';

/** Above any of Linux's. Perfetto merges processes with equal pids, so repeats are moved past it. */
const PID_LIMIT = 2 ** 22;

/** A process of the trace, which may span several sessions. */
interface ProcessTracks {
  uuid: number;
  pid: number;
  /** Uuids and names, by thread id. */
  threads: Map<number, number>;
  threadNames: Map<number, string>;
}

const deviceName = ({ device, name }: Device, number = device): string =>
  number === null ? 'No device' : `Device ${number}${name && ` (${name})`}`;

export class Tracks {
  private count = 0;
  private readonly uuids = new Map<string, number>();
  private readonly lanes = new Map<string, Lanes>();
  private readonly lanesOfCalls = new Map<number, Lanes>();
  private readonly groups = new Map<string, ProcessTracks>();
  private readonly byProcess: ProcessTracks[] = [];
  private readonly pids = new Set<number>();
  private readonly deviceGroups = new Map<Device, number>();

  constructor(private readonly trace: TraceWriter) {}

  /** A track that belongs to no process. */
  global(name: string): number {
    return this.child(undefined, name);
  }

  child(parent: number | undefined, name: string, unit?: string): number {
    const key = `${parent} ${unit} ${name}`;
    let uuid = this.uuids.get(key);
    if (!uuid) this.uuids.set(key, (uuid = this.add({ parent, name, unit })));
    return uuid;
  }

  /** Tracks of one name, which Perfetto shows as one. `layer` keeps sets of them apart. */
  lanesOf(parent: number, name: string, layer = 0): Lanes {
    const key = `${parent} ${layer} ${name}`;
    let lanes = this.lanes.get(key);
    if (!lanes) this.lanes.set(key, (lanes = new Lanes(() => this.add({ parent, name }))));
    return lanes;
  }

  /** A thread's own track, and more beneath it for calls that overlap, as no thread's should. */
  callLanes(process: Process, threadId: number): Lanes {
    const parent = this.thread(process, threadId);
    let lanes = this.lanesOfCalls.get(parent);
    if (!lanes) {
      const newTrack = (count: number): number =>
        count === 0 && threadId !== 0 ? parent : this.add({ parent, name: 'calls' });
      this.lanesOfCalls.set(parent, (lanes = new Lanes(newTrack)));
    }
    return lanes;
  }

  /** The process's own track stands in for an unknown thread, 0. */
  thread(process: Process, threadId: number): number {
    const group = this.groupOf(process);
    if (threadId === 0) return group.uuid;
    let uuid = group.threads.get(threadId);
    if (!uuid)
      group.threads.set(threadId, (uuid = this.add(this.threadDescription(group, threadId))));
    return uuid;
  }

  nameThread(process: Process, threadId: number, name: string): void {
    const group = this.groupOf(process);
    group.threadNames.set(threadId, name);
    const uuid = group.threads.get(threadId);
    if (uuid) this.trace.describe({ uuid, ...this.threadDescription(group, threadId) });
  }

  /**
   * The parent and name for the tracks of a queue, or of a stream on its device. The name is whole, as
   * some viewers show no parent.
   */
  queue({ process, device, number }: Queue, stream: number | null = null): [number, string] {
    const parent = this.child(
      this.groupOf(process).uuid,
      deviceName(device.identity, device.number),
    );
    const parts = [
      device.number !== null && `device ${device.number}`,
      stream === null ? number !== null && `queue ${number}` : `stream ${stream}`,
    ];
    return [parent, parts.filter(Boolean).join(' ') || 'no queue'];
  }

  /** A counter of a whole device, whichever processes use it. */
  counter(device: Device, name: string, unit: string): number {
    let parent = this.deviceGroups.get(device);
    if (!parent) {
      const title = deviceName(device) + (device.host && ` on ${device.host}`);
      this.deviceGroups.set(device, (parent = this.add({ name: title, pid: this.freePid(null) })));
    }
    return this.child(parent, name, unit);
  }

  private groupOf(process: Process): ProcessTracks {
    return (this.byProcess[process.index] ??= this.findGroup(process));
  }

  private findGroup({ session, id, pid, rank, title }: Process): ProcessTracks {
    const key = `${pid === null ? session.facts.file : session.facts.hostKey}\n${pid} ${id}`;
    let group = this.groups.get(key);
    if (group) return group;
    const shown = this.freePid(pid);
    const name = [
      title || (pid === null ? session.facts.begin?.name : '') || 'process',
      rank !== null && `rank ${rank}`,
      pid !== null && shown !== pid && `pid ${pid}`,
      session.host && `on ${session.host}`,
    ];
    const uuid = this.add({ name: name.filter(Boolean).join(' '), pid: shown });
    this.groups.set(
      key,
      (group = { uuid, pid: shown, threads: new Map(), threadNames: new Map() }),
    );
    return group;
  }

  private freePid(pid: number | null): number {
    const usable = pid && pid <= PID_LIMIT && !this.pids.has(pid);
    const shown = usable ? pid : PID_LIMIT + 1 + this.pids.size;
    this.pids.add(shown);
    return shown;
  }

  private threadDescription(
    group: ProcessTracks,
    threadId: number,
  ): Omit<TrackDescription, 'uuid'> {
    const name = group.threadNames.get(threadId) || 'thread';
    return { pid: group.pid, tid: threadId % 2 ** 31, name };
  }

  private add(description: Omit<TrackDescription, 'uuid'>): number {
    this.trace.describe({ uuid: ++this.count, ...description });
    return this.count;
  }
}
