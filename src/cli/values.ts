// Reads the values of flags. Each returns undefined for a flag that was not given.
import { invalid } from '../base/errors.js';
import { counterName } from '../model/counters/counter-sets.js';
import type { Triple } from '../integrations/hip/shape.js';

const NS_PER_UNIT: Record<string, number> = {
  ns: 1,
  us: 1e3,
  µs: 1e3,
  ms: 1e6,
  s: 1e9,
  m: 60e9,
  h: 3600e9,
};

function parse(
  flag: string,
  text: string | undefined,
  pattern: RegExp,
  expected: string,
): RegExpExecArray | undefined {
  if (text === undefined) return undefined;
  const match = pattern.exec(text);
  if (!match) throw invalid(`--${flag} must be ${expected}, not '${text}'`);
  return match;
}

export function wholeNumber(flag: string, text: string | undefined): number | undefined {
  const match = parse(flag, text, /^\d{1,15}$/, 'a whole number');
  return match && Number(match[0]);
}

export function percentage(flag: string, text: string | undefined): number | undefined {
  const match = parse(flag, text, /^(\d+\.?\d*|\.\d+)%?$/, 'a percentage such as 5');
  return match && Number(match[1]);
}

export function triple(flag: string, text: string | undefined): Triple | undefined {
  const pattern = /^(\d{1,10})(?:[,x] ?(\d{1,10}))?(?:[,x] ?(\d{1,10}))?$/;
  const match = parse(flag, text, pattern, 'X,Y,Z, such as 256,1,1');
  return match && [Number(match[1]), Number(match[2] ?? 1), Number(match[3] ?? 1)];
}

export function decimal(flag: string, text: string | undefined): number | undefined {
  const match = parse(flag, text, /^(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i, 'a number such as 1e-5');
  return match && Number(match[0]);
}

/** A bare number is in seconds. */
export function durationNs(flag: string, text: string | undefined): number | undefined {
  const pattern = /^(\d+\.?\d*|\.\d+) ?(ns|us|µs|ms|s|m|h)?$/;
  const match = parse(flag, text, pattern, 'a time such as 250ms or 1.5s');
  return match && Math.round(Number(match[1]) * NS_PER_UNIT[match[2] ?? 's']);
}

/** An IPv6 host is in brackets. With no host it is the loopback address. */
export function address(
  flag: string,
  text: string | undefined,
): { host: string; port: number } | undefined {
  const pattern = /^(?:(?:\[([^\]]+)\]|([^:/[\]]*)):)?(\d{1,5})$/;
  const match = parse(flag, text, pattern, 'PORT or HOST:PORT, such as 9400');
  if (match && Number(match[3]) > 65535)
    throw invalid(`--${flag}: a port is 65535 at most, not ${match[3]}`);
  return match && { host: match[1] || match[2] || '127.0.0.1', port: Number(match[3]) };
}

/** The value of --counters: names with commas or spaces between them. */
export function counterList(text: string | undefined): string[] | undefined {
  const names = text?.split(/[\s,]+/).filter(Boolean);
  if (names?.length === 0) throw invalid('--counters needs names: `halprof counters` lists them');
  return names?.map(counterName);
}
