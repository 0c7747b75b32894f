// The numbers that held events are described by. AssemblyScript reads this file too.

export const enum WorkKind {
  Compute,
  /** A collective, or a send or receive between ranks. */
  Communication,
  /** A copy or fill that the runtime makes with a kernel. It keeps the device busy. */
  CopyKernel,
  /** A copy that is no kernel. */
  Copy,
}

/** What a call does, as bits. */
export const enum Effect {
  Launches = 1,
  Waits = 2,
  LoadsCode = 4,
  Copies = 8,
}
export const EFFECT_BITS = 4;

/** Stands for no call, or no range. */
export const NO_LABEL = 0;
