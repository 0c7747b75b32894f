// What halprof itself was started with, which is what the program would have had without it.
import fs from 'node:fs';
import { INHERITED_VARIABLE } from '../generated/protocol.js';
import type { ProcessState } from '../native/addon.js';

/** One character for each byte, so that text which is not UTF-8 passes unchanged. */
export type RawText = string;

export const toRaw = (text: string): RawText => Buffer.from(text).toString('latin1');
const fromRaw = (raw: RawText): string => Buffer.from(raw, 'latin1').toString();

export interface Inheritance extends ProcessState {
  /** `NAME=value` entries. */
  environment: RawText[];
}

const stringsIn = (file: string): RawText[] =>
  fs.readFileSync(file, 'latin1').split('\0').slice(0, -1);

export const nameOf = (entry: RawText): RawText => entry.split('=', 1)[0];
const valueOf = (entry: RawText): RawText => entry.slice(entry.indexOf('=') + 1);

/** The original bytes of `operands`, which are the last words of this process's command line. */
export function rawOperands(operands: string[]): RawText[] {
  const raw = stringsIn('/proc/self/cmdline').slice(-operands.length);
  return operands.map((text, i) => (raw[i] && fromRaw(raw[i]) === text ? raw[i] : toRaw(text)));
}

/**
 * For `node bin/halprof.js`, which leaves no note. Node's own descriptors are anonymous inodes,
 * and pipes of which it has both ends.
 */
function guessDescriptors(): number[] {
  const open = fs.readdirSync('/proc/self/fd').flatMap((name) => {
    const link = `/proc/self/fd/${name}`;
    const mode = fs.lstatSync(link, { throwIfNoEntry: false })?.mode;
    return mode ? [{ fd: Number(name), mode, target: fs.readlinkSync(link) }] : [];
  });
  const isNodes = ({ mode, target }: (typeof open)[number]): boolean =>
    target.startsWith('anon_inode:') ||
    (target.startsWith('pipe:') &&
      open.some((other) => other.target === target && other.mode !== mode));
  return open.filter((entry) => entry.fd <= 2 || !isNodes(entry)).map(({ fd }) => fd);
}

/** Call it before opening any file, which might otherwise pass for an inherited one. */
export function readInheritance(): Inheritance {
  const entries = stringsIn('/proc/self/environ');
  const changes = entries
    .filter((entry) => entry.startsWith(`${INHERITED_VARIABLE}_`))
    .map(valueOf);
  const changed = new Set(changes.map(nameOf));
  const environment = [
    ...entries.filter(
      (entry) => !entry.startsWith(INHERITED_VARIABLE) && !changed.has(nameOf(entry)),
    ),
    ...changes.filter((change) => change.includes('=')),
  ];
  const [ignoredSignals = [], blockedSignals = [], descriptors = guessDescriptors(), limit = []] =
    process.env[INHERITED_VARIABLE]?.split(';').map((list) =>
      list ? list.split(',').map(Number) : [],
    ) ?? [];
  return { environment, ignoredSignals, blockedSignals, descriptors, openFiles: limit.at(0) ?? 0 };
}
