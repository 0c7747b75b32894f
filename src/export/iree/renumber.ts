// An .ireeprof has one range for each kind of id, where we have one for each session and process.
import type { Chunk, UnknownChunk } from '../../model/chunk.js';
import type { IreeHeader } from '../../read/ireeprof/headers.js';
import { bundleOf } from '../../read/ireeprof/sessions.js';
import { Scopes } from '../../model/scopes.js';
import type { Outline } from '../../model/outline.js';
import { CHUNK_TYPES, ENDPOINT_TYPE } from '../../format/generated/layouts.js';
import { EventRelationshipWord as Relationship } from '../../format/generated/words.js';
import { ABSENT, viewOf } from '../../format/layout.js';
import type { Payload } from '../../format/record-codec.js';
import { IdSpace } from './id-space.js';

const EVENT_BLOCK_BITS = 20n;

/** The stream id that IREE's own driver gives a queue. */
export const usualStream = (device: number, queue: number): bigint =>
  device === ABSENT || queue === ABSENT ? 0n : (BigInt(device) << 32n) | BigInt(queue);

/** The new numbers for what one chunk refers to. */
interface Numbers {
  sessionId: bigint;
  id(space: IdSpace | undefined, id: bigint): bigint;
  device(device: number): number;
  /** `device` is its new number. */
  queue(device: number, queue: number): number;
}

/** Assigns the new ids during one pass over a capture. Every pass assigns the same ones. */
export class Renumbering {
  private readonly scopes: Scopes;
  private readonly sessions = new IdSpace();
  private readonly devices = new IdSpace();
  private readonly queues = new Map<number, IdSpace>();
  private readonly events = new IdSpace(EVENT_BLOCK_BITS);
  private readonly byField = new Map([
    ['eventId', this.events],
    ['dispatchEventId', this.events],
    ['submissionId', new IdSpace(EVENT_BLOCK_BITS)],
    ['allocationId', new IdSpace(EVENT_BLOCK_BITS)],
    ['backingId', new IdSpace(EVENT_BLOCK_BITS)],
    ['poolId', new IdSpace()],
    ['executableId', new IdSpace()],
    ['codeObjectId', new IdSpace()],
    ['commandBufferId', new IdSpace()],
    ['counterSetId', new IdSpace()],
    ['sourceId', new IdSpace()],
  ]);
  private readonly byEndpoint = new Map<number, IdSpace | undefined>([
    [ENDPOINT_TYPE['queue-submission'], this.byField.get('submissionId')],
    [ENDPOINT_TYPE['command-operation'], this.byField.get('commandBufferId')],
    [ENDPOINT_TYPE.none, undefined],
    [ENDPOINT_TYPE.artifact, undefined],
  ]);

  constructor(outline: Outline) {
    this.scopes = new Scopes(outline);
  }

  header(chunk: Chunk | UnknownChunk, header: IreeHeader): IreeHeader {
    const numbers = this.numbersFor(chunk);
    const device = numbers.device(header.device);
    const queue = numbers.queue(device, header.queue);
    const usual = header.streamId === usualStream(header.device, header.queue);
    const id = (field: 'eventId' | 'executableId' | 'commandBufferId'): bigint =>
      numbers.id(this.byField.get(field), header[field]);
    return {
      ...header,
      sessionId: numbers.sessionId,
      eventId: id('eventId'),
      executableId: id('executableId'),
      commandBufferId: id('commandBufferId'),
      device,
      queue,
      streamId: usual ? usualStream(device, queue) : header.streamId,
    };
  }

  /** Returns a renumbered copy of the chunk's records. */
  payload(chunk: Chunk): Payload {
    const { count, stride } = chunk.payload;
    const bytes = new Uint8Array(chunk.payload.bytes);
    const view = viewOf(bytes);
    const numbers = this.numbersFor(chunk);
    const { fields } = CHUNK_TYPES[chunk.type].layout;
    const [deviceAt, queueAt, streamAt] = ['device', 'queue', 'streamId'].map(
      (name) => fields.find((field) => field.name === name)?.offset,
    );
    const isRelationship = chunk.type === 'event-relationships';
    const ids = fields
      .map(({ name, offset }) => ({ offset, space: this.byField.get(name) }))
      .filter(({ space }) => space && !isRelationship);
    const renumber = (space: IdSpace | undefined, at: number): void => {
      if (view.getUint32(at, true) === 0 && view.getUint32(at + 4, true) === 0) return;
      const id = view.getBigUint64(at, true);
      const placed = numbers.id(space, id);
      if (placed !== id) view.setBigUint64(at, placed, true);
    };
    for (let at = 0; at < count * stride; at += stride) {
      for (const { space, offset } of ids) renumber(space, at + offset);
      if (isRelationship) {
        const spaceOf = (word: number): IdSpace | undefined => {
          const endpoint = view.getUint32(at + word * 4, true);
          return this.byEndpoint.has(endpoint) ? this.byEndpoint.get(endpoint) : this.events;
        };
        renumber(spaceOf(Relationship.sourceType), at + Relationship.sourceId * 4);
        renumber(spaceOf(Relationship.targetType), at + Relationship.targetId * 4);
      }
      if (deviceAt === undefined) continue;
      const oldDevice = view.getUint32(at + deviceAt, true);
      const device = numbers.device(oldDevice);
      view.setUint32(at + deviceAt, device, true);
      if (queueAt === undefined) continue;
      const oldQueue = view.getUint32(at + queueAt, true);
      const queue = numbers.queue(device, oldQueue);
      view.setUint32(at + queueAt, queue, true);
      if (streamAt === undefined) continue;
      // A stream id that was derived from its queue is renumbered with that queue. In our own
      // captures, unlike IREE's, 0 means no stream.
      const stream = view.getBigUint64(at + streamAt, true);
      if (stream === usualStream(oldDevice, oldQueue) && (stream || chunk.format === 'ireeprof')) {
        view.setBigUint64(at + streamAt, usualStream(device, queue), true);
      }
    }
    return { count, stride, bytes };
  }

  private numbersFor(chunk: Chunk | UnknownChunk): Numbers {
    const process = this.scopes.process(chunk);
    const { session } = process;
    // The sessions of one .ireeprof shared their ids and devices there, and go on doing so.
    const bundle = chunk.format === 'ireeprof' ? bundleOf(chunk.sessionKey) : undefined;
    // A process keeps its queues from one session to the next.
    const queueOwner = bundle ?? `${session.facts.hostKey}\n${process.pid} ${process.id}`;
    return {
      sessionId: this.sessions.place(bundle ?? session, chunk.sessionId),
      id: (space, id) => (space && id !== 0n ? space.place(bundle ?? process, id) : id),
      device: (device) => {
        if (device === ABSENT) return device;
        if (bundle !== undefined) return Number(this.devices.place(bundle, BigInt(device)));
        const { identity } = this.scopes.device(session, device);
        return Number(this.devices.place(identity, BigInt(identity.device ?? device)));
      },
      queue: (device, queue) => {
        if (queue === ABSENT) return queue;
        let space = this.queues.get(device);
        if (!space) this.queues.set(device, (space = new IdSpace()));
        return Number(space.place(queueOwner, BigInt(queue)));
      },
    };
  }
}
