// The axes of plots: where a value lies, and which values get a label.
import { nice, range, ticks } from 'd3-array';

export interface Scale {
  /** From 0 at the low end to 1 at the high end. */
  at: (value: number) => number;
  ticks: { value: number; label: string }[];
}

export type ValueFormat = (value: number) => string;

/** A label needs no trailing zeros, as `1.50 s` has. */
const trimmed = (label: string): string => label.replace(/(\.\d*[1-9])0+(?!\d)|\.0+(?!\d)/, '$1');

const between =
  (low: number, high: number) =>
  (value: number): number =>
    (value - low) / (high - low) || 0;

const TIME_UNITS = ['ns', 'µs', 'ms', 's'];

/** Every label has the same unit, and as many digits as tell it from the next. */
export function timeScale(fromNs: number, toNs: number): Scale {
  const power = Math.floor(Math.log10(Math.max(Math.abs(fromNs), Math.abs(toNs), 1)) / 3);
  const unit = Math.min(power, TIME_UNITS.length - 1);
  return {
    at: between(fromNs, toNs),
    ticks: ticks(fromNs, toNs, 4).map((value) => ({
      value,
      label: `${value / 1000 ** unit} ${TIME_UNITS[unit]}`,
    })),
  };
}

/** Widened to round numbers. With `binary`, as for bytes, they are round multiples of a power of 1024. */
export function linearScale(
  least: number,
  most: number,
  format: ValueFormat,
  binary = false,
): Scale {
  const unit = binary ? 1024 ** Math.floor(Math.log2(Math.max(most, 1)) / 10) : 1;
  const [low, high] = nice(least / unit, (most > least ? most : least + 1) / unit, 3);
  return {
    at: between(low * unit, high * unit),
    ticks: ticks(low, high, 3).map((tick) => ({
      value: tick * unit,
      label: trimmed(format(tick * unit)),
    })),
  };
}

/** Widened to powers of ten. Both ends must be above 0. */
export function logScale(least: number, most: number, format: ValueFormat): Scale {
  const low = Math.floor(Math.log10(least));
  const high = Math.max(low + 1, Math.ceil(Math.log10(most)));
  const at = between(low, high);
  return {
    at: (value) => Math.max(0, at(Math.log10(value))),
    ticks: range(low, high + 1, Math.ceil((high - low) / 6)).map((power) => ({
      value: 10 ** power,
      label: trimmed(format(10 ** power)),
    })),
  };
}
