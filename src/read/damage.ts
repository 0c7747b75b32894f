import { counted } from '../model/problems.js';
import { HalprofError } from '../base/errors.js';
import type { CaptureFormat, Damage } from '../model/chunk.js';

/** `length` bytes from `offset` were lost. */
export const damaged = (file: string, offset: number, length: number, cause: string): Damage => ({
  type: 'damage',
  code: 'FILE_DAMAGED',
  message: `${file} is damaged at byte ${offset}: ${cause}; ${counted(length, 'byte')} skipped`,
  file,
  offset,
});

/** The file ends inside `what`, which starts at `offset`. */
export const truncated = (file: string, offset: number, what: string): Damage => ({
  type: 'damage',
  code: 'FILE_TRUNCATED',
  message: `${file} ends inside ${what} at byte ${offset}: it was cut short or is still being written`,
  file,
  offset,
});

export const newerVersion = (file: string, format: CaptureFormat, major: number): HalprofError =>
  new HalprofError(
    'UNIMPLEMENTED',
    `${file} is in version ${major} of the .${format} format, and this halprof reads version 1: upgrade it`,
  );
