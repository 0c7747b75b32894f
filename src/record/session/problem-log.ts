import type { Problem } from '../../model/problems.js';
import { pendingChunk, type PendingChunk } from './pending-chunk.js';

/** Bounds a session that a broken producer connects to for ever. */
const MAX_PROBLEMS = 1000;

/** The problems that a session's records would not show, and that it therefore stores. */
export class ProblemLog {
  readonly #problems = new Map<string, Problem>();
  readonly #unwritten: Problem[] = [];

  get all(): Problem[] {
    return [...this.#problems.values()];
  }

  /** A repeat is ignored. */
  report({ code, message }: Problem): void {
    const key = `${code} ${message}`;
    if (this.#problems.has(key) || this.#problems.size >= MAX_PROBLEMS) return;
    this.#problems.set(key, { code, message });
    this.#unwritten.push({ code, message });
  }

  /** Yields the problems that no chunk holds yet. */
  *chunks(): Generator<PendingChunk> {
    const problems = this.#unwritten.splice(0);
    if (problems.length > 0) yield pendingChunk('problems', 0, problems);
  }
}
