// Names come from the profiled program or from a file, so they are shown and never obeyed.

/** Controls, line separators, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

const escape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** One line with no control character in it. */
export const printable = (text: string): string => text.replace(UNSAFE, escape);

/** Keeps line feeds. In JSON text, the result means the same. */
export const printableLines = (text: string): string =>
  text.replace(UNSAFE, (character) => (character === '\n' ? character : escape(character)));
