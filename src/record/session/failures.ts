import { HalprofError, wrapError } from '../../base/errors.js';

/** Runs steps that must all be tried. The first error wins, and later ones are attached to it. */
export class Failures {
  first: HalprofError | undefined;

  add(operation: string, cause: unknown): void {
    const error = cause instanceof HalprofError ? cause : wrapError(operation, cause);
    if (!this.first) this.first = error;
    else if (error !== this.first) {
      this.first.suppressed.push(error);
      this.first.message += `; then ${error.message}`;
    }
  }

  async attempt(operation: string, step: () => unknown): Promise<void> {
    try {
      await step();
    } catch (error) {
      this.add(operation, error);
    }
  }
}
