/** Runs a session's operations one after another. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  get busy(): boolean {
    return this.#waiting > 0;
  }

  /** For a caller that awaits it. The process stays alive until then, even if only a timeout can end it. */
  take<T>(operation: () => Promise<T>): Promise<T> {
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
