// What `halprof control` does: one request to a recorder's socket, and its answer.
import { once } from 'node:events';
import net from 'node:net';
import { addAbortSignal } from 'node:stream';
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

export const ACTIONS = { start: 'begin', stop: 'end', dump: 'dump' } as const;
export const DEFAULT_TIMEOUT_MS = 60_000;

async function connect(
  socket: string,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<net.Socket> {
  const deadline = performance.now() + Math.min(timeoutMs || Infinity, STARTING_MS);
  do {
    const connection = net.connect({ path: socket, timeout: timeoutMs });
    if (signal) addAbortSignal(signal, connection);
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

/** Resolves with the text of the answer, which may come in several messages. */
async function exchange(
  socket: string,
  request: Request,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<string> {
  // Node would cut a longer path short, and take an empty one for a network address.
  if (!socket || Buffer.byteLength(socket) > MAX_SOCKET_PATH_BYTES)
    throw invalid(`a socket's path has 1 to ${MAX_SOCKET_PATH_BYTES} bytes, unlike '${socket}'`);
  const message = Buffer.alloc(MESSAGE_BYTES);
  message.writeUInt32LE(MESSAGE_MAGIC, Word.magic * 4);
  message.writeUInt32LE(PROTOCOL_VERSION, Word.version * 4);
  message.writeUInt32LE(MessageKind.Request, Word.kind * 4);
  message.writeUInt32LE(REQUEST_NAMES.indexOf(request), Word.type * 4);
  const connection = await connect(socket, Math.min(timeoutMs, MAX_TIMEOUT_MS), signal);
  connection.write(message);
  return new Promise<string>((resolve, reject) => {
    let [received, text] = [Buffer.alloc(0), ''];
    const fail = (what: string): void =>
      reject(new HalprofError('UNAVAILABLE', `the recorder at ${socket} ${what}`));
    const take = (answer: Buffer): void => {
      if (answer.readUInt32LE(Word.magic * 4) !== MESSAGE_MAGIC)
        return reject(invalid(`${socket} is not a halprof recorder`));
      text += answer.toString('utf8', Word.text * 4, MESSAGE_BYTES).split('\0')[0];
      const status = STATUS_NAMES.at(answer.readUInt32LE(Word.type * 4)) ?? 'UNKNOWN';
      if (status === 'OK') resolve(text);
      else if (status !== 'DEFERRED') reject(new HalprofError(status, text));
    };
    connection
      .on('data', (bytes) => {
        received = Buffer.concat([received, bytes]);
        for (; received.length >= MESSAGE_BYTES; received = received.subarray(MESSAGE_BYTES))
          take(received);
      })
      .on('error', (error) => fail(`went away before it answered: ${error.message}`))
      .on('timeout', () => fail('did not answer in time; it may still do as asked'))
      .on('close', () => fail('went away before it answered'));
  }).finally(() => connection.destroy());
}

export const askForStatus = async (
  socket: string,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<unknown> => JSON.parse(await exchange(socket, 'status', timeoutMs, signal));

/** Resolves once the request is done, with the capture concerned, if any, and a line for people. */
export async function askRecorder(
  socket: string,
  request: Request,
  timeoutMs: number,
): Promise<{ file: string; note?: string }> {
  const text = await exchange(socket, request, timeoutMs);
  // The note is the last line. A device of the SDK sends no text, and a very long path no note.
  const lines = text.split('\n');
  return { note: lines.pop(), file: lines.join('\n') };
}
