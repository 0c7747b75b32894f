// AssemblyScript reads this file too.

/** What is known of an event's time. Everything after `NoRate` is a reason for being invalid. */
export const enum Timing {
  Mapped,
  /** Its start and end place it among its device's events, but are not host times. */
  DurationOnly,
  NoRate,
  Zero,
  Reversed,
  Stale,
  Future,
  SharedSignal,
  Unfinished,
  OtherFlaw,
}
