const handlers = new Set<() => void>();

function runHandlers(): void {
  for (const handler of handlers) {
    try {
      handler();
    } catch (error) {
      // Throwing would change the program's exit status, and a warning would never be printed.
      process.stderr.write(`halprof: at exit: ${(error as Error).message}\n`);
    }
  }
}

/** Runs `handler` when the thread exits, through one listener for all. Returns how to cancel it. */
export function atExit(handler: () => void): () => void {
  if (handlers.size === 0) process.on('exit', runHandlers);
  handlers.add(handler);
  return () => {
    if (handlers.delete(handler) && handlers.size === 0) process.off('exit', runHandlers);
  };
}
