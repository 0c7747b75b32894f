import { crc32 } from 'node:zlib';

/** The first byte is not ASCII, so that no text file starts this way. */
export const FILE_MAGIC = Buffer.from('\x89HALPROF', 'latin1');
/** Readers refuse a newer major version, and skip whatever a newer minor one adds. */
export const FORMAT_MAJOR = 1;
export const FORMAT_MINOR = 0;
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
