// Compares what two passes left in an allocation.
import type { AllocationBytes } from './fixture.js';

const scratch = new DataView(new ArrayBuffer(4));

function bfloat16(bits: number): number {
  scratch.setUint32(0, bits << 16);
  return scratch.getFloat32(0);
}

function float16(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 25);
}

const ELEMENTS = {
  f32: { bytes: 4, read: (view: DataView, at: number) => view.getFloat32(at, true) },
  f64: { bytes: 8, read: (view: DataView, at: number) => view.getFloat64(at, true) },
  f16: { bytes: 2, read: (view: DataView, at: number) => float16(view.getUint16(at, true)) },
  bf16: { bytes: 2, read: (view: DataView, at: number) => bfloat16(view.getUint16(at, true)) },
};
export type ElementType = keyof typeof ELEMENTS;
export const ELEMENT_TYPES = Object.keys(ELEMENTS) as ElementType[];

export interface Tolerance {
  /** Absolute below 1, and relative to the control's value above. */
  limit: number;
  element: ElementType;
}

export interface Difference {
  /** In bytes. */
  firstOffset: number;
  /** Of elements under a tolerance, and otherwise of bytes. */
  count: number;
}

/** Equal stretches are passed over at the speed of memcmp. */
const BLOCK_BYTES = 4096;

const isClose = (control: number, other: number, limit: number): boolean =>
  Number.isFinite(control) && Number.isFinite(other)
    ? Math.abs(other - control) <= limit * Math.max(1, Math.abs(control))
    : Object.is(control, other);

export function differenceOf(
  control: AllocationBytes,
  other: AllocationBytes,
  tolerance: Tolerance | undefined,
): Difference | undefined {
  let [base, firstOffset, count] = [0, 0, 0];
  const element = tolerance && ELEMENTS[tolerance.element];
  control.forEach((a, index) => {
    const b = other[index];
    const [viewA, viewB] = [a, b].map((x) => new DataView(x.buffer, x.byteOffset, x.length));
    for (let start = 0; start < a.length; start += BLOCK_BYTES) {
      const end = Math.min(start + BLOCK_BYTES, a.length);
      if (a.compare(b, start, end, start, end) === 0) continue;
      for (let at = start; at < end;) {
        // Bytes after the last whole element must be equal.
        const whole = element !== undefined && at + element.bytes <= end;
        const same = whole
          ? isClose(element.read(viewA, at), element.read(viewB, at), tolerance?.limit ?? 0)
          : a[at] === b[at];
        if (!same && count++ === 0) firstOffset = base + at;
        at += whole ? element.bytes : 1;
      }
    }
    base += a.length;
  });
  return count > 0 ? { firstOffset, count } : undefined;
}
