// Constants in template arguments and expressions.
import { lambdaSignature, ordinal } from './names.cjs';
import { type Phrase, plain } from './phrase.cjs';
import type { Reader } from './reader.cjs';
import { encoding } from './symbols.cjs';
import { type } from './types.cjs';

const INTEGER_SUFFIXES = new Map(
  Object.entries({ i: '', j: 'u', l: 'l', m: 'ul', x: 'll', y: 'ull' }),
);

/** What follows `L`, up to its `E`. */
export function literal(r: Reader): Phrase {
  const value = literalValue(r);
  r.expect('E');
  return value;
}

function literalValue(r: Reader): Phrase {
  if (r.accept('_Z') || r.accept('Z')) return encoding(r);
  if (r.accept('b0')) return plain('false');
  if (r.accept('b1')) return plain('true');
  if (r.accept('Dn0') || r.accept('Dn')) return plain('nullptr');
  if (r.accept('f')) return plain(`${hexFloat(bytes(r, 4).readFloatBE())}f`);
  if (r.accept('d')) return plain(hexFloat(bytes(r, 8).readDoubleBE()));
  if (r.peek() === 'A') return r.join('"<', type(r), '>"');
  if (r.accept('Ul')) {
    const signature = lambdaSignature(r);
    ordinal(r);
    return r.join('[]', signature, '{...}');
  }
  const suffix = INTEGER_SUFFIXES.get(r.peek());
  if (suffix !== undefined) {
    r.take(1);
    return plain(r.signedNumber() + suffix);
  }
  // The other floating-point formats are shown as their bits.
  const isFloat = /^(?:[eg]|D[Fh]|u6__bf16)/.test(r.peek(8));
  const cast = r.join('(', type(r), ')');
  if (!isFloat) return r.join(cast, r.signedNumber());
  const bits = /^[0-9a-f]+/.exec(r.peek(32))?.[0] ?? r.fail();
  return r.join(cast, `[${r.take(bits.length)}]`);
}

function bytes(r: Reader, count: number): Buffer {
  const value = Buffer.from(r.take(count * 2), 'hex');
  return value.length === count ? value : r.fail();
}

/** As C's `%a` prints it. */
function hexFloat(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  if (!Number.isFinite(value)) return `${sign}inf`;
  const image = Buffer.alloc(8);
  image.writeDoubleBE(Math.abs(value));
  const biased = image.readUInt16BE() >> 4;
  const exponent = value === 0 ? 0 : Math.max(biased, 1) - 1023;
  const fraction = `.${image.toString('hex').slice(3)}`.replace(/\.?0*$/, '');
  return `${sign}0x${biased ? 1 : 0}${fraction}p${exponent < 0 ? '' : '+'}${exponent}`;
}
