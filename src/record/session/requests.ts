import { HalprofError, STATUS_NAMES, wrapError } from '../../base/errors.js';
import { REQUEST_NAMES } from '../generated/protocol.js';
import type { Backend } from '../native/addon.js';

export type Request = Exclude<(typeof REQUEST_NAMES)[number], 'none'>;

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
        const request = REQUEST_NAMES[kind] ?? 'none';
        try {
          if (request === 'none')
            throw new HalprofError('UNIMPLEMENTED', `request ${kind} is unknown`);
          this.backend.reply(source, id, 0, (await this.handler(request)) ?? '');
        } catch (cause) {
          const error = cause instanceof HalprofError ? cause : wrapError(request, cause);
          this.backend.reply(source, id, STATUS_NAMES.indexOf(error.code), error.message);
        }
      });
    }
  }
}
