// How IREE's export spells values.
import type { IreeHeader } from '../../read/ireeprof/headers.js';
import type { ChunkType } from '../../format/generated/records.js';
import type { IreeModel } from './model.js';
import { byteString, type Raw } from './raw-records.js';

/** JSON text that is written as it is. */
export class Literal {
  constructor(readonly text: string) {}
}

export type Value =
  string | number | bigint | boolean | null | Uint8Array | Literal | Value[] | Row;
export interface Row {
  [key: string]: Value;
}

/** By chunk type: the row's `record_type`, and its other fields in IREE's order. */
export type RowMakers = {
  [T in ChunkType]?: [string, (record: Raw<T>, model: IreeModel, header: IreeHeader) => Row];
};

/** Caches the JSON text of each key. */
const labels = new Map<string, string>();

/** The members of an object, each after a comma. Bytes are text, and bigints are bare numbers. */
export function members(row: Row): string {
  let text = '';
  for (const key in row) {
    let label = labels.get(key);
    if (!label) labels.set(key, (label = [',"', key, '":'].join('')));
    text += label + json(row[key]);
  }
  return text;
}

function json(value: Value): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return `${value}`;
  if (Array.isArray(value)) return `[${value.map(json).join()}]`;
  if (value instanceof Uint8Array) return JSON.stringify(byteString(value));
  return value instanceof Literal ? value.text : `{${members(value).slice(1)}}`;
}

/** Names an enum's numbers in snake case. `overrides` holds those that IREE spells otherwise. */
export function namer(
  numbers: Readonly<Record<string, number>>,
  overrides: Record<number, string> = {},
  otherwise = 'unknown',
): (value: number) => string {
  const names = new Map(Object.entries(numbers).map(([name, n]) => [n, name.replaceAll('-', '_')]));
  return (value) => overrides[value] ?? names.get(value) ?? otherwise;
}

export const HOST_TIME_DOMAIN = 'iree_host_time_ns';

export const placeOf = (record: { device: number; queue: number; streamId: bigint }): Row => ({
  physical_device_ordinal: record.device,
  queue_ordinal: record.queue,
  stream_id: record.streamId,
});

/** The time between two readings of the host clock. It wraps as IREE's 64-bit subtraction does. */
export const width = (beginNs: bigint, endNs: bigint): bigint =>
  endNs >= beginNs ? BigInt.asIntN(64, endNs - beginNs) : 0n;

/** The fields of a row that has device ticks. `present` is false where they are to be ignored. */
export function tickFields(
  model: IreeModel,
  { device, startTick, endTick }: { device: number; startTick: bigint; endTick: bigint },
  validKey = 'valid',
  present = true,
): Row {
  const valid = present && startTick !== 0n && endTick >= startTick;
  const fit = valid ? model.fit(device) : undefined;
  const [startNs, endNs] = [fit?.toNs(startTick), fit?.toNs(endTick)];
  const derived = fit !== undefined && startNs !== undefined && endNs !== undefined;
  return {
    device_tick_domain: 'device_tick',
    start_tick: startTick,
    end_tick: endTick,
    duration_ticks: valid ? endTick - startTick : 0,
    [validKey]: valid,
    derived_time_available: derived,
    derived_time_domain: 'driver_host_cpu_timestamp_ns',
    derived_time_basis: 'first_last_clock_correlation',
    clock_fit_first_sample_id: derived ? fit.first.sampleId : 0,
    clock_fit_last_sample_id: derived ? fit.last.sampleId : 0,
    start_driver_host_cpu_time_ns: derived ? startNs : 0,
    end_driver_host_cpu_time_ns: derived ? endNs : 0,
    duration_time_domain: 'device_tick_duration_ns',
    duration_ns: derived ? width(startNs, endNs) : 0,
  };
}

/** The digits and decimal exponent of a positive double, to 17 places, with a tie going to even. */
function seventeenDigits(value: number): [string, number] {
  const [exact, exponent] = value.toExponential(60).split('e');
  // JavaScript rounds a tie up.
  if (/^\d\.\d{15}[02468]50*$/.test(exact))
    return [exact.slice(0, 18).replace('.', ''), Number(exponent)];
  const [rounded, roundedExponent] = value.toExponential(16).split('e');
  return [rounded.replace('.', ''), Number(roundedExponent)];
}

/** A double's bits as C's `%.17g` prints them, `inf` and `nan` included. */
export function double(bits: bigint): Value {
  const [value] = new Float64Array(BigUint64Array.of(bits).buffer);
  const sign = bits >> 63n ? '-' : '';
  if (!Number.isFinite(value)) return new Literal(sign + (Number.isNaN(value) ? 'nan' : 'inf'));
  const [digits, exponent] = seventeenDigits(Math.abs(value));
  const fixed = exponent >= -4 && exponent < 17;
  const padded = fixed && exponent < 0 ? '0'.repeat(-exponent) + digits : digits;
  const point = fixed ? Math.max(exponent, 0) + 1 : 1;
  const number = `${padded.slice(0, point)}.${padded.slice(point)}`.replace(/\.?0*$/, '');
  const suffix = fixed
    ? ''
    : `e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
  return new Literal(sign + number + suffix);
}
