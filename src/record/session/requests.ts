import {
  HalprofError,
  precondition,
  STATUS_NAMES,
  wrapError,
  type Status,
} from '../../base/errors.js';
import { MessageFieldsWord, REQUEST_NAMES } from '../generated/protocol.js';
import type { Backend } from '../native/addon.js';

export type Request = Exclude<(typeof REQUEST_NAMES)[number], 'none'>;

/** Does what was asked. It may resolve with text for whoever asked. */
export type RequestHandler = (request: Request) => Promise<string | void>;

export const noStatus = (): HalprofError =>
  precondition('this recorder keeps no status: only `halprof record --listen` does');

const TEXT_BYTES = 4 * (MessageFieldsWord.WORDS - MessageFieldsWord.text);

/** Cuts text into the pieces that fit a message, between characters. */
function piecesOf(text: string): string[] {
  const [pieces, encoder, room] = [[] as string[], new TextEncoder(), new Uint8Array(TEXT_BYTES)];
  for (let at = 0, end; at < text.length; at = end)
    pieces.push(text.slice(at, (end = at + encoder.encodeInto(text.slice(at), room).read)));
  return pieces;
}

/**
 * Answers the requests of native producers and of `halprof control`, in the order they came. A status
 * waits for none of them, since it is wanted most when one is stuck.
 */
export class Requests {
  #last = Promise.resolve();

  constructor(
    private readonly backend: Backend,
    public handler: RequestHandler,
  ) {}

  serve(): void {
    for (const { source, id, kind } of this.backend.takeRequests()) {
      const request = REQUEST_NAMES[kind] ?? 'none';
      const reply = (status: Status, text: string): void =>
        this.backend.reply(source, id, STATUS_NAMES.indexOf(status), text);
      const answer = async (): Promise<void> => {
        try {
          if (request === 'none')
            throw new HalprofError('UNIMPLEMENTED', `request ${kind} is unknown`);
          const text = (await this.handler(request)) ?? '';
          if (request !== 'status') return reply('OK', text);
          for (const piece of piecesOf(text)) reply('DEFERRED', piece);
          reply('OK', '');
        } catch (cause) {
          const error = cause instanceof HalprofError ? cause : wrapError(request, cause);
          reply(error.code, error.message);
        }
      };
      if (request === 'status') void answer();
      else this.#last = this.#last.then(answer);
    }
  }
}
