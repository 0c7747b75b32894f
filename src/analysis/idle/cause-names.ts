/** By `Cause`. docs/analysis.md says what each means. */
export const CAUSE_NAMES = [
  'queued',
  'copy',
  'code-load',
  'in-call',
  'after-wait',
  'host',
  'unknown',
  'unknown',
] as const;
export type IdleCause = (typeof CAUSE_NAMES)[number];
