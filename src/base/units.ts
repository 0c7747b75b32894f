// Numbers for people: three significant digits and a unit.

const NONE = '-';

function scaled(value: number | null, step: number, units: readonly string[]): string {
  if (value === null) return NONE;
  let index = 0;
  for (; Math.abs(value) >= 999.5 && index < units.length - 1; index++) value /= step;
  const whole = (index === 0 && Number.isInteger(value)) || Math.abs(value) >= 999.5;
  const digits = whole && Math.abs(value) < 1e9 ? value.toFixed(0) : value.toPrecision(3);
  return `${digits} ${units[index]}`.trimEnd();
}

export const duration = (ns: number | null): string => scaled(ns, 1000, ['ns', 'µs', 'ms', 's']);

export const bytes = (count: number | null): string =>
  scaled(count, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);

export const bandwidth = (bytesPerSecond: number | null): string =>
  scaled(bytesPerSecond, 1000, ['B/s', 'kB/s', 'MB/s', 'GB/s', 'TB/s']);

export const percent = (fraction: number): string => `${(100 * fraction).toFixed(1)}%`;

export const integer = (value: number | null): string =>
  value === null ? NONE : String(value).replace(/\B(?=(\d{3})+$)/g, ',');

/** An id or an ordinal, which takes no separators. */
export const ordinal = (value: number | null): string => String(value ?? NONE);

const UNITS: Record<string, (value: number) => string> = {
  hertz: (value) => scaled(value, 1000, ['Hz', 'kHz', 'MHz', 'GHz']),
  bytes,
  'bytes-per-second': bandwidth,
  percent: (value) => percent(value / 100),
  millipercent: (value) => percent(value / 1e5),
  'millidegrees-celsius': (value) => `${(value / 1000).toFixed(1)} °C`,
  microwatts: (value) => scaled(value, 1000, ['µW', 'mW', 'W', 'kW']),
  microjoules: (value) => scaled(value, 1000, ['µJ', 'mJ', 'J', 'kJ', 'MJ']),
  bitfield: (value) => `0x${Math.round(value).toString(16)}`,
};

/** A metric or a counter, in the unit that its descriptor names. */
export const measure = (value: number, unit: string): string =>
  Object.hasOwn(UNITS, unit) ? UNITS[unit](value) : scaled(value, 1000, ['', 'k', 'M', 'G', 'T']);
