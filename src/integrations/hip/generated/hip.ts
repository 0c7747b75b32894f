// Generated from schemas/ by `npm run generate`. Do not edit.
/** The index of each is its number in the addon. */
export const BACKENDS = ['hip', 'cuda'] as const;

/** The index of each is its number in the addon. */
export const TIMER_MODES = ['deferred', 'serial', 'off'] as const;

export const enum PackedLaunchWord {
  function = 0,
  grid = 2,
  block = 5,
  sharedBytes = 8,
  argumentBytes = 9,
  arguments = 10,
  WORDS = 1034,
}
