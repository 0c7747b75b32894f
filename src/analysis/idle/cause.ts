// AssemblyScript reads this file too.

/** Why a device ran no kernel. `CAUSE_NAMES` has their public names. */
export const enum Cause {
  Queued,
  Copy,
  CodeLoad,
  InCall,
  AfterWait,
  Host,
  /** The next kernel had not been submitted, and its thread's calls were not recorded. */
  HostUnseen,
  Unknown,
}
