import { sha256 } from './sha256.js';

/** V8 hashes a longer string by its length alone, so that a Map of many takes quadratic time. */
const MAX_HASHED_LENGTH = 16_383;

/** What to key a Map by, for text that a user chose and that may be very long. */
export const textKey = (text: string): string =>
  text.length <= MAX_HASHED_LENGTH ? text : `\0${sha256(text).toString('hex')}`;
