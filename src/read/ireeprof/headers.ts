// The file header of an .ireeprof, and the header of each record in it.
import { viewOf } from '../../format/layout.js';

export const IREE_MAGIC = Buffer.from('IRPF');
export const IREE_MAJOR = 1;
export const IREE_MINOR = 6;
export const IREE_FILE_HEADER_BYTES = 24;
export const IREE_RECORD_HEADER_BYTES = 104;
/** We refuse a longer file header, and a longer record header with its content type and name. */
const MAX_IREE_HEADER_BYTES = 32 << 10;
export const CHUNK_FLAG_TRUNCATED = 1n;

export const enum RecordType {
  SessionBegin = 1,
  Chunk = 2,
  SessionEnd = 3,
}

export interface IreeFileHeader {
  major: number;
  minor: number;
  headerLength: number;
  /** Up to the last session end, or 0 if there was none. */
  fileLength: number;
}

export interface IreeHeader {
  recordType: RecordType;
  /** These two hold one character per byte, since IREE promises no encoding. */
  contentType: string;
  name: string;
  sessionId: bigint;
  streamId: bigint;
  eventId: bigint;
  executableId: bigint;
  commandBufferId: bigint;
  device: number;
  queue: number;
  chunkFlags: bigint;
  droppedRecords: bigint;
  statusCode: number;
}

/** A u64 as a number: exact up to 2^53, which is beyond any length that we accept. */
export const getLength = (view: DataView, at: number): number =>
  view.getUint32(at, true) + view.getUint32(at + 4, true) * 2 ** 32;

/** Decodes the file header at `at`, or returns nothing if it is not one. */
export function decodeFileHeader(view: DataView, at: number): IreeFileHeader | undefined {
  const headerLength = view.getUint32(at + 8, true);
  const fileLength = getLength(view, at + 16);
  const valid =
    view.getUint32(at, true) === IREE_MAGIC.readUInt32LE() &&
    headerLength >= IREE_FILE_HEADER_BYTES &&
    headerLength <= MAX_IREE_HEADER_BYTES &&
    view.getUint32(at + 12, true) === 0 &&
    (fileLength === 0 || fileLength >= headerLength);
  if (!valid) return undefined;
  const [major, minor] = [view.getUint16(at + 4, true), view.getUint16(at + 6, true)];
  return { major, minor, headerLength, fileLength };
}

export function encodeFileHeader(minor: number, fileLength: number): Buffer {
  const header = Buffer.alloc(IREE_FILE_HEADER_BYTES);
  IREE_MAGIC.copy(header);
  header.writeUInt16LE(IREE_MAJOR, 4);
  header.writeUInt16LE(minor, 6);
  header.writeUInt32LE(IREE_FILE_HEADER_BYTES, 8);
  header.writeBigUInt64LE(BigInt(fileLength), 16);
  return header;
}

/**
 * The lengths of the record at `at`: `head` covers its header, content type and name. Returns
 * nothing unless they add up, which is the only check that the format allows.
 */
export function recordLengths(
  view: DataView,
  at: number,
): { head: number; payload: number } | undefined {
  const header = view.getUint32(at + 56, true);
  const head = header + view.getUint32(at + 60, true) + view.getUint32(at + 64, true);
  const payload = getLength(view, at + 8);
  const valid =
    header >= IREE_RECORD_HEADER_BYTES &&
    head <= MAX_IREE_HEADER_BYTES &&
    Number.isSafeInteger(head + payload) &&
    head + payload === getLength(view, at) &&
    view.getUint16(at + 102, true) === 0;
  return valid ? { head, payload } : undefined;
}

/** Whether `decodeHeader` can read these bytes. */
export const isHeader = (head: Uint8Array): boolean =>
  head.length >= IREE_RECORD_HEADER_BYTES && recordLengths(viewOf(head), 0)?.head === head.length;

export function decodeHeader(head: Uint8Array): IreeHeader {
  const bytes = Buffer.from(head.buffer, head.byteOffset, head.length);
  const view = viewOf(head);
  const typeStart = view.getUint32(56, true);
  const nameStart = typeStart + view.getUint32(60, true);
  return {
    recordType: view.getUint16(100, true),
    contentType: bytes.toString('latin1', typeStart, nameStart),
    name: bytes.toString('latin1', nameStart),
    sessionId: view.getBigUint64(16, true),
    streamId: view.getBigUint64(24, true),
    eventId: view.getBigUint64(32, true),
    executableId: view.getBigUint64(40, true),
    commandBufferId: view.getBigUint64(48, true),
    device: view.getUint32(68, true),
    queue: view.getUint32(72, true),
    chunkFlags: view.getBigUint64(80, true),
    droppedRecords: view.getBigUint64(88, true),
    statusCode: view.getUint32(96, true),
  };
}

export const headLength = ({ contentType, name }: IreeHeader): number =>
  IREE_RECORD_HEADER_BYTES + contentType.length + name.length;

export function encodeHeader(header: IreeHeader, payloadLength: number): Buffer {
  const head = Buffer.alloc(headLength(header));
  head.writeBigUInt64LE(BigInt(head.length + payloadLength), 0);
  head.writeBigUInt64LE(BigInt(payloadLength), 8);
  head.writeBigUInt64LE(header.sessionId, 16);
  head.writeBigUInt64LE(header.streamId, 24);
  head.writeBigUInt64LE(header.eventId, 32);
  head.writeBigUInt64LE(header.executableId, 40);
  head.writeBigUInt64LE(header.commandBufferId, 48);
  head.writeUInt32LE(IREE_RECORD_HEADER_BYTES, 56);
  head.writeUInt32LE(header.contentType.length, 60);
  head.writeUInt32LE(header.name.length, 64);
  head.writeUInt32LE(header.device, 68);
  head.writeUInt32LE(header.queue, 72);
  head.writeBigUInt64LE(header.chunkFlags, 80);
  head.writeBigUInt64LE(header.droppedRecords, 88);
  head.writeUInt32LE(header.statusCode, 96);
  head.writeUInt16LE(header.recordType, 100);
  head.write(header.contentType + header.name, IREE_RECORD_HEADER_BYTES, 'latin1');
  return head;
}
