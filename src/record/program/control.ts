// What `halprof control` does: one request to a recorder's socket, and its answer.
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HalprofError, invalid, STATUS_NAMES, wrapError } from '../../base/errors.js';
import {
  MESSAGE_MAGIC,
  MessageFieldsWord as Word,
  MessageKind,
  PROTOCOL_VERSION,
  REQUEST_NAMES,
} from '../generated/protocol.js';
import type { Request } from '../session/requests.js';

const MESSAGE_BYTES = Word.WORDS * 4;
const MAX_SOCKET_PATH_BYTES = 107;
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

// A script may start the recorder in the background on the line before.
const STARTING_MS = 3000;
const RETRY_MS = 25;

/** The text of a recorder's answer, which `askRecorder` takes apart. */
export const controlReply = (file: string | undefined, note: string): string =>
  `${file ? path.resolve(file) : ''}\n${note}`;

async function connect(socket: string, timeoutMs: number): Promise<net.Socket> {
  const deadline = performance.now() + Math.min(timeoutMs || Infinity, STARTING_MS);
  do {
    const connection = net.connect({ path: socket, timeout: timeoutMs });
    try {
      await once(connection, 'connect');
      return connection;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== 'ENOENT' && code !== 'ECONNREFUSED')
        throw wrapError(`asking the recorder at ${socket}`, error);
    }
    await sleep(RETRY_MS);
  } while (performance.now() < deadline);
  const remedy = `start one with \`halprof record --listen ${socket}\``;
  throw new HalprofError('UNAVAILABLE', `no recorder is listening at ${socket}: ${remedy}`);
}

async function exchange(socket: string, message: Buffer, timeoutMs: number): Promise<Buffer> {
  const connection = await connect(socket, timeoutMs);
  connection.write(message);
  return new Promise<Buffer>((resolve, reject) => {
    let received = Buffer.alloc(0);
    const fail = (what: string): void =>
      reject(new HalprofError('UNAVAILABLE', `the recorder at ${socket} ${what}`));
    connection
      .on('data', (bytes) => {
        received = Buffer.concat([received, bytes]);
        if (received.length >= MESSAGE_BYTES) resolve(received);
      })
      .on('error', (error) => reject(wrapError(`asking the recorder at ${socket}`, error)))
      .on('timeout', () => fail('did not answer in time; it may still do as asked'))
      .on('close', () => fail('went away before it answered'));
  }).finally(() => connection.destroy());
}

/** Resolves once the request is done, with the capture concerned, if any, and a line for people. */
export async function askRecorder(
  socket: string,
  request: Request,
  timeoutMs: number,
): Promise<{ file: string; note?: string }> {
  // Node would cut a longer path short, and take an empty one for a network address.
  if (!socket || Buffer.byteLength(socket) > MAX_SOCKET_PATH_BYTES)
    throw invalid(`a socket's path has 1 to ${MAX_SOCKET_PATH_BYTES} bytes, unlike '${socket}'`);
  const message = Buffer.alloc(MESSAGE_BYTES);
  message.writeUInt32LE(MESSAGE_MAGIC, Word.magic * 4);
  message.writeUInt32LE(PROTOCOL_VERSION, Word.version * 4);
  message.writeUInt32LE(MessageKind.Request, Word.kind * 4);
  message.writeUInt32LE(REQUEST_NAMES.indexOf(request), Word.type * 4);
  const answer = await exchange(socket, message, Math.min(timeoutMs, MAX_TIMEOUT_MS));
  if (answer.readUInt32LE(Word.magic * 4) !== MESSAGE_MAGIC)
    throw invalid(`${socket} is not a halprof recorder`);
  const [text] = answer.toString('utf8', Word.text * 4, MESSAGE_BYTES).split('\0');
  const status = STATUS_NAMES.at(answer.readUInt32LE(Word.type * 4)) ?? 'UNKNOWN';
  if (status !== 'OK') throw new HalprofError(status, text);
  // The note is the last line. A device of the SDK sends no text, and a very long path no note.
  const lines = text.split('\n');
  return { note: lines.pop(), file: lines.join('\n') };
}
