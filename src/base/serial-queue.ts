/** Runs asynchronous operations one after another. */
export class SerialQueue {
  #last: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  /** With a timeout on every operation, each one ends, so waiting for one may keep the process alive. */
  constructor(private readonly timed = true) {}

  get busy(): boolean {
    return this.#waiting > 0;
  }

  /** Queues an operation, and keeps the process alive until it settles, if operations are timed. */
  take<T>(operation: () => Promise<T>): Promise<T> {
    if (!this.timed) return this.takeInBackground(operation);
    const alive = setInterval(() => {}, 1 << 30);
    return this.takeInBackground(operation).finally(() => clearInterval(alive));
  }

  /** Queues an operation that does not keep the process alive. */
  takeInBackground<T>(operation: () => Promise<T>): Promise<T> {
    this.#waiting++;
    const result = this.#last.then(operation).finally(() => this.#waiting--);
    this.#last = result.catch(() => {});
    return result;
  }
}
