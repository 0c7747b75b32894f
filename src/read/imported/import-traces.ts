// Turns other tools' files into sessions. Each is parsed once, when it is opened.
import type { CaptureFile } from '../capture-file.js';
import { UnknownFormat } from '../readers.js';
import { convert } from './convert/convert.js';
import { StoredSession } from './convert/stored-session.js';
import { noEventsIn, runsOf } from './runs.js';
import { ScratchFile } from './scratch-file.js';
import { Trace } from './trace.js';

export interface ImportedTraces {
  /** By the file that each is named for. The other files of its run have none. */
  sessions: Map<string, StoredSession>;
  /** Files in folders that are no traces. */
  passedOver: Set<CaptureFile>;
  close(): void;
}

/** A file in which no trace is found is an error, unless it is `optional`. `mayBeEmpty` allows files that hold only totals. */
export async function importTraces(
  files: readonly CaptureFile[],
  mayBeEmpty: boolean,
): Promise<ImportedTraces> {
  const scratch = new ScratchFile();
  const sessions = new Map<string, StoredSession>();
  const passedOver = new Set<CaptureFile>();
  const refuse = (file: CaptureFile, error: Error): void => {
    if (!file.optional) throw error;
    passedOver.add(file);
  };
  const prefixesRead = new Map<string | undefined, string>();
  try {
    for (const run of runsOf(files, refuse)) {
      if (run.prefix !== undefined && (prefixesRead.get(run.prefix) ?? run.format) !== run.format)
        continue;
      const [file] = run.files;
      const trace = new Trace(file.name, run.format);
      try {
        await run.parse(trace);
        const session = new StoredSession(file.name, sessions.size + 1, scratch);
        await convert(trace, session);
        sessions.set(file.name, session);
        if (trace.format.startsWith('rocp')) prefixesRead.set(run.prefix, run.format);
      } catch (error) {
        if (!(error instanceof UnknownFormat)) throw error;
        refuse(file, error);
      } finally {
        trace.close();
      }
    }
    const named = files.find(({ optional }) => !optional);
    if (named && sessions.size === 0 && !mayBeEmpty) throw noEventsIn(named.name);
  } catch (error) {
    scratch.close();
    throw error;
  }
  return { sessions, passedOver, close: () => scratch.close() };
}
