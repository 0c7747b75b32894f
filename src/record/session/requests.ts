import { HalprofError, STATUS_NAMES, wrapError } from '../../base/errors.js';
import type { Backend } from '../native/addon.js';

/** By their number in hal/protocol/message.h, less one. */
export const REQUESTS = ['begin', 'flush', 'end', 'dump'] as const;
export type Request = (typeof REQUESTS)[number];

/** Does what was asked. It may resolve with text for whoever asked. */
export type RequestHandler = (request: Request) => Promise<string | void>;

/** Answers the requests of native producers and of `halprof control`, in the order they came. */
export class Requests {
  #last = Promise.resolve();

  constructor(
    private readonly backend: Backend,
    public handler: RequestHandler,
  ) {}

  serve(): void {
    for (const { source, id, kind } of this.backend.takeRequests()) {
      this.#last = this.#last.then(async () => {
        const request = REQUESTS[kind - 1];
        try {
          if (!request) throw new HalprofError('UNIMPLEMENTED', `request ${kind} is unknown`);
          this.backend.reply(source, id, 0, (await this.handler(request)) ?? '');
        } catch (cause) {
          const error = cause instanceof HalprofError ? cause : wrapError(request, cause);
          this.backend.reply(source, id, STATUS_NAMES.indexOf(error.code), error.message);
        }
      });
    }
  }
}
