/** Runs a session's operations one after another. */
export class SerialQueue {
  #last: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  /** `timed` says that a timeout ends whatever would wait for ever. */
  constructor(private readonly timed = true) {}

  get busy(): boolean {
    return this.#waiting > 0;
  }

  /** For a caller that awaits it. The process stays alive for a timeout to end it, if there is one. */
  take<T>(operation: () => Promise<T>): Promise<T> {
    if (!this.timed) return this.takeInBackground(operation);
    const alive = setInterval(() => {}, 1 << 30);
    return this.takeInBackground(operation).finally(() => clearInterval(alive));
  }

  takeInBackground<T>(operation: () => Promise<T>): Promise<T> {
    this.#waiting++;
    const result = this.#last.then(operation).finally(() => this.#waiting--);
    this.#last = result.catch(() => {});
    return result;
  }
}
