/** Loads node:crypto on first use, which a short recording is spared (test/bench/record.js). */
export const sha256 = (text: string): Buffer =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest();
