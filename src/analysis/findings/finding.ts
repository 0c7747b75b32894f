import { shortNames } from '../../base/short-name.js';
import type { Part } from '../steps/parts.js';
import type { Summary } from '../summary.js';

/** Something worth fixing. docs/findings.md says when each code is raised. */
export interface Finding {
  code: string;
  /** A sentence with the evidence. */
  message: string;
  /** The time that it cost, and the memory. */
  costNs: number;
  bytes: number;
  /** A command that looks closer. */
  next: string;
}

export const MAX_FINDINGS = 8;

/** A share as a whole percentage, with a decimal if it is small. */
export const share = (fraction: number): string =>
  `${(100 * fraction).toFixed(fraction < 0.095 ? 1 : 0)}%`;

/** A name that a user chose, cut to a length that leaves room for the sentence around it. */
export const clipped = (name: string): string => name.replace(/^(.{60}).{2,}(.{29})$/su, '$1…$2');

/** Where a call was made, for the middle of a sentence. */
export const fromSite = (site: string | null | undefined): string =>
  site ? ` from ${clipped(site)}` : '';

/** A part of a step, with a kernel named as the tables name it. */
export const partName = ({ kind, name }: Part, { kernels }: Summary): string =>
  clipped(kind === 'kernel' ? shortNames(kernels.map((kernel) => kernel.name))(name) : name);
