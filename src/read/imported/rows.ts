// The rows of numbers that hold a trace's events between parsing and conversion. The first two
// cells are what they are sorted by. trace.ts says what the values mean.

export const enum HostKind {
  Range,
  Operator,
  Mark,
  Frame,
  Call,
  Memory,
}

export const enum HostCell {
  StartNs,
  /** Of events that start together, the one that holds the other comes first. */
  Order,
  Kind,
  Process,
  Thread,
  DurationNs,
  Name,
  Correlation,
  Shapes,
  Bytes,
  Direction,
  Grid,
  Workgroup,
  WIDTH,
  MemoryType = Name,
  Address = Correlation,
  Device = Shapes,
  MemoryFlags = Direction,
  PoolUsedBytes = Grid,
  PoolBytes = Workgroup,
}

export const enum DeviceKind {
  Kernel,
  Copy,
  Fill,
  Counters,
}

export const enum DeviceCell {
  StartNs,
  /** Always 0: events that start together keep the order of their file. */
  Order,
  Kind,
  Process,
  DispatchId,
  Thread,
  DurationNs,
  Name,
  Correlation,
  Owner,
  Device,
  Queue,
  Stream,
  Grid,
  Workgroup,
  GroupBytes,
  PrivateBytes,
  SubmitNs,
  WIDTH,
  Bytes = Grid,
  Direction = Workgroup,
  /** From here on, a row of counters has pairs of a name and a value. Name 0 ends them. */
  FirstCounter = DurationNs,
}

/** The start of a device event that has no times. It sorts after all others. */
export const UNTIMED = 2 ** 70;
