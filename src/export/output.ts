import { mkdir, open, rename, rm, stat, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { HalprofError, invalid, wrapError } from '../base/errors.js';
import type { Completeness, Problem } from '../model/problems.js';

const { inspect } = process.getBuiltinModule('node:util');

/** A path, or a stream, which is left open. */
export type Output = string | NodeJS.WritableStream;

type Pieces = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

/** Refuses an input, which opening it for writing would empty. */
export async function checkOutput(output: Output, inputs: readonly string[]): Promise<void> {
  if (typeof output !== 'string') {
    if (typeof (output as Partial<Writable> | undefined)?.write === 'function') return;
    throw invalid(`the output must be a path or a writable stream, not ${inspect(output)}`);
  }
  const identify = (file: string): Promise<string | undefined> =>
    stat(file, { bigint: true }).then(
      (status) => (status.isFile() ? `${status.dev} ${status.ino}` : undefined),
      () => undefined,
    );
  const target = await identify(output);
  if (target && (await Promise.all(inputs.map(identify))).includes(target)) {
    throw invalid(`cannot write ${output}: it is also an input`);
  }
}

/** A file is created at the first piece, so that a refusal leaves an older one as it was. */
export async function writePieces(pieces: Pieces, output: Output): Promise<void> {
  let file: FileHandle | undefined;
  try {
    if (typeof output !== 'string') {
      await pipeline(pieces, output as Writable, { end: false });
      return;
    }
    for await (const piece of pieces) await (file ??= await open(output, 'w')).writeFile(piece);
    file ??= await open(output, 'w');
  } catch (error) {
    if (error instanceof HalprofError) throw error;
    throw wrapError(`cannot write ${typeof output === 'string' ? output : 'the output'}`, error);
  } finally {
    await file?.close();
  }
}

/** More of one file of a folder. The pieces of several files may come in turn. */
export interface FilePiece {
  file: string;
  piece: string | Uint8Array;
  /** It ends its file, which then need not stay open. */
  last?: boolean;
}

/**
 * Files get their names only once all are whole, so that a query over many folders never meets half
 * of one, and a failure leaves an older export as it was.
 */
export async function writeFolder(
  pieces: AsyncIterable<FilePiece>,
  folder: string,
  inputs: readonly string[],
): Promise<void> {
  const handles = new Map<string, FileHandle>();
  const partial = (target: string): string =>
    path.join(path.dirname(target), `.${path.basename(target)}.${process.pid}.partial`);
  try {
    for await (const { file, piece, last } of pieces) {
      const target = path.join(folder, file);
      if (!handles.has(target)) {
        await checkOutput(target, inputs);
        await mkdir(path.dirname(target), { recursive: true });
        handles.set(target, await open(partial(target), 'w'));
      }
      await handles.get(target)?.writeFile(piece);
      if (last) await handles.get(target)?.close();
    }
    for (const target of handles.keys()) await rename(partial(target), target);
  } catch (error) {
    for (const target of handles.keys()) await rm(partial(target), { force: true });
    throw error instanceof HalprofError ? error : wrapError(`cannot write ${folder}`, error);
  } finally {
    for (const handle of handles.values()) await handle.close();
  }
}

/** Gives an exporter's pieces to `write`, and resolves with what the exporter's reading found. */
export async function runExporter<Piece>(
  exporting: AsyncGenerator<Piece, Problem[]>,
  write: (pieces: AsyncIterable<Piece>) => Promise<void>,
): Promise<Completeness> {
  let problems: Problem[] = [];
  async function* pieces(): AsyncGenerator<Piece, void> {
    problems = yield* exporting;
  }
  await write(pieces());
  return { complete: problems.length === 0, problems };
}
