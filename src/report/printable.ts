// Names come from the profiled program or from a file, so a terminal must not obey the control
// characters in them. These functions write such characters as escapes.

/** Controls, line separators, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

const escape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** One line with no control character in it. */
export const printable = (text: string): string => text.replace(UNSAFE, escape);

/** As `printable`, but keeps line feeds. JSON text means the same afterwards. */
export const printableLines = (text: string): string =>
  text.replace(UNSAFE, (character) => (character === '\n' ? character : escape(character)));
