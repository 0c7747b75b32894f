import fs from 'node:fs';
import { memorySink } from 'halprof';
import { scratchPath } from './scratch.js';

export function fileOf(bytes) {
  const file = scratchPath();
  fs.writeFileSync(file, bytes);
  return file;
}

/**
 * A memory sink that lists its calls in `calls`, and awaits `before(call, argument)` ahead of each,
 * which may throw to fail it.
 */
export function spySink(before = () => {}, calls = []) {
  const memory = memorySink();
  const method = (name, describe) => async (argument) => {
    calls.push(describe(argument));
    await before(calls.at(-1), argument);
    memory[name](argument);
  };
  return {
    calls,
    chunks: memory.chunks,
    file: () => fileOf(memory.bytes()),
    begin: method('begin', () => 'begin'),
    write: method('write', (chunk) => chunk.type),
    end: method('end', ({ status }) => `end ${status}`),
  };
}

export const recordsIn = (sink, type) =>
  sink.chunks.filter((chunk) => chunk.type === type).flatMap((chunk) => chunk.records());

/** Resolves once `condition()` holds. */
export async function until(condition) {
  for (const deadline = Date.now() + 60_000; !(await condition());) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}
