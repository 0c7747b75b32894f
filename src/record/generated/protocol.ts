// Generated from schemas/ by `npm run generate`. Do not edit.
/** Covers messages, the control block, rings and record layouts. It must match exactly. */
export const PROTOCOL_VERSION = 2;

/** The first bytes of every message: HPRF. */
export const MESSAGE_MAGIC = 0x46525048;

/** The source of the collector's own samples. */
export const SAMPLER_SOURCE = 0;

/** The source of the recorder's JavaScript threads. Native producers come after it. */
export const SDK_SOURCE = 1;

/** Counts the records of processes that were let go while the sink was failing. */
export const RELEASED_SOURCE = 0xFFFFFFFF;

/** The largest capacity of a ring. */
export const MAX_RING_SLOTS = 0x400000;

/** The most text that one record carries through a ring. */
export const MAX_RING_TEXT_BYTES = 0x10000;

/** The longest text in which a session says what to count and trace. */
export const MAX_COUNTER_PLAN_BYTES = 0x4000;

/** The id of a GPU's counter set is its id in the plan times this, plus the producer's number for the GPU. */
export const DEVICES_PER_COUNTER_SET = 0x10000;

/** An allocation id is an event id plus this, which is above any address. Event ids only rise, so an allocation id shows whether an earlier session made it. */
export const ALLOCATION_ID_BASE = 0x0A110000000000;

/** Has the path of the recorder's socket. */
export const ENDPOINT_VARIABLE = 'HALPROF_ENDPOINT';

/** Names the folder in which a process says why it could not be recorded. */
export const EXCUSES_VARIABLE = 'HALPROF_EXCUSES';

/** Is set for a program that was given the ROCTx preload. */
export const ROCTX_VARIABLE = 'HALPROF_ROCTX';

/** Starts the names of the variables that hal/launch/note.cc describes. */
export const INHERITED_VARIABLE = 'HALPROF_INHERITED';

/** Is set for a program that is to take no call stacks, even between sessions. */
export const NO_STACKS_VARIABLE = 'HALPROF_NO_STACKS';

/** How much of the start of a file is in a stack frame's hash of it. That holds its headers and its build id. */
export const LIBRARY_HASH_BYTES = 4096;

/** Where launchers put a process's rank. They run inside one another, so the innermost come first. */
export const RANK_VARIABLES = ['RANK', 'OMPI_COMM_WORLD_RANK', 'MV2_COMM_WORLD_RANK', 'PMIX_RANK', 'PMI_RANK', 'PALS_RANKID', 'FLUX_TASK_RANK', 'SLURM_PROCID'] as const;

/** What a producer or `halprof control` may ask of the recorder. */
export const REQUEST_NAMES = ['none', 'begin', 'flush', 'end', 'dump', 'status'] as const;

export const enum MessageKind {
  None = 0,
  /** To the collector, with the control block and the log. `epoch` is the last one used. */
  Hello = 1,
  /** To the collector, with a ring of records of `type` for `epoch`. `value` is its capacity. */
  Ring = 2,
  /** To the collector: a ring is filling. */
  Nudge = 3,
  /** To the collector: the Harvest with this `value` is done. */
  Harvested = 4,
  /** To the collector: `type` is a Request, and `value` an id for the reply. Needs no Hello. */
  Request = 5,
  /** To the collector: the program now sends its records to another recorder. */
  Leaving = 6,
  /** To a producer: write the work that has finished, and answer with `value`. */
  Harvest = 7,
  /** To a producer: `type` is a StatusCode, and `value` the request's id. It may have `text`. A status is longer than one: all of its replies but the last are Deferred. */
  Reply = 8,
  /** To a producer: `type` is a StatusCode, and `text` the reason. The socket closes next. */
  Refusal = 9,
  /** To the collector, with memory that holds one record of `type` for `epoch`, and then its heap. It is for a record that is too large for a ring. */
  LargeRecord = 10,
}

/** What the current session has lost in a native producer, where more buffer would not have helped. */
export const enum Mishap {
  /** An event's struct had no valid `size`. */
  UnsizedEvent = 1,
  /** A ring could not be made for want of a file descriptor. */
  NoDescriptor = 2,
  /** A ring could not be made for want of shared memory. */
  NoSharedMemory = 4,
  /** The program closed our socket inside a range, so its later events are not in that range. */
  RangesCut = 8,
  /** Another tracer took HIP's callback, and work was then submitted by a call that we did not see. */
  CallsLost = 16,
}

/** What a native producer says of itself in its control block. */
export const enum ProducerTrait {
  /** It holds finished work until it is asked or polled. */
  Harvests = 1,
  /** ROCr called OnLoad. */
  HsaLoaded = 2,
  /** Metadata did not fit in the log. */
  LogOverflowed = 4,
  /** It reached exit(), and had harvested by then. */
  Exited = 8,
  /** It has made ranges through ROCTx. */
  UsesRoctx = 256,
  /** It has a ROCTx library, and not the preload that it was given. */
  RoctxUnseen = 512,
}

export const enum MessageFieldsWord {
  magic = 0,
  version = 1,
  kind = 2,
  type = 3,
  value = 4,
  epoch = 6,
  text = 7,
  WORDS = 128,
}
