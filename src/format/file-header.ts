import { crc32 } from 'node:zlib';
import { viewOf } from './layout.js';

/** The first byte is not ASCII, so that no text file starts this way. */
export const FILE_MAGIC = Buffer.from('\x89HALPROF', 'latin1');
/** Readers refuse a newer major version, and skip whatever a newer minor one adds. */
export const FORMAT_MAJOR = 1;
const FORMAT_MINOR = 1;
export const FILE_HEADER_BYTES = 16;

/** The magic, u16 major, u16 minor, and the CRC-32 of those twelve bytes. */
export function encodeFileHeader(): Buffer {
  const header = Buffer.alloc(FILE_HEADER_BYTES);
  FILE_MAGIC.copy(header);
  header.writeUInt16LE(FORMAT_MAJOR, 8);
  header.writeUInt16LE(FORMAT_MINOR, 10);
  header.writeUInt32LE(crc32(header.subarray(0, 12)), 12);
  return header;
}

/** The major version in the header that `bytes` starts with, if that is whole and undamaged. */
export function headerMajorVersion(bytes: Uint8Array): number | undefined {
  if (bytes.length < FILE_HEADER_BYTES || FILE_MAGIC.compare(bytes, 0, FILE_MAGIC.length) !== 0) {
    return undefined;
  }
  const view = viewOf(bytes);
  const intact = view.getUint32(12, true) === crc32(bytes.subarray(0, 12));
  return intact ? view.getUint16(8, true) : undefined;
}
