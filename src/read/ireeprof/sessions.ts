// Gives IREE's sessions the keys and sequence numbers that ours have.
import { randomBytes } from 'node:crypto';
import { IREE_MINOR, RecordType, type IreeHeader } from './headers.js';

/** The low bits of a key count the sessions of one .ireeprof. The rest are drawn for the file. */
const SESSION_BITS = 20n;

export const newBundleKey = (): bigint =>
  (randomBytes(8).readBigUInt64LE() >> SESSION_BITS) << SESSION_BITS;

/** Equal for the sessions of one .ireeprof, which IREE's tools read as sharing their ids. */
export const bundleOf = (sessionKey: bigint): bigint => sessionKey >> SESSION_BITS;

/** The `writer` of a session from an .ireeprof, which keeps that file's minor version. */
export const ireeWriter = (minor: number): string => `IREE profile 1.${minor}`;

export const minorVersionOf = (writer: string): number =>
  Number(/^IREE profile 1\.(\d{1,5})$/.exec(writer)?.[1] ?? IREE_MINOR) & 0xffff;

interface IreeSession {
  key: bigint;
  next: number;
}

/**
 * IREE checks no pairing of begins and ends, and each of its devices counts sessions from 1. So a
 * begin always starts a new session, and any other record joins the latest open one with its id,
 * or else the last that had it.
 */
export class IreeSessions {
  private readonly byId = new Map<bigint, { open: IreeSession[]; last?: IreeSession }>();
  private count = 0n;

  constructor(private bundleKey: bigint) {}

  /** Another file starts here, as after `cat`. */
  nextBundle(): void {
    this.bundleKey += ((this.count >> SESSION_BITS) + 1n) << SESSION_BITS;
    this.count = 0n;
    this.byId.clear();
  }

  number({ sessionId, recordType }: IreeHeader): { sessionKey: bigint; sequence: number } {
    let entry = this.byId.get(sessionId);
    if (!entry) this.byId.set(sessionId, (entry = { open: [] }));
    let session = entry.open.at(-1) ?? entry.last;
    const begins = recordType === RecordType.SessionBegin;
    if (begins || !session) {
      session = { key: BigInt.asUintN(64, this.bundleKey + this.count++), next: begins ? 0 : 1 };
      entry.open.push(session);
    }
    if (recordType === RecordType.SessionEnd) entry.open.pop();
    entry.last = session;
    return { sessionKey: session.key, sequence: session.next++ };
  }
}
