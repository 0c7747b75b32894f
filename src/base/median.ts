/** The lower of the middle values, or NaN if there are none. */
export const median = (values: ArrayLike<number>): number =>
  Float64Array.from(values).sort()[(values.length - 1) >> 1] ?? NaN;
