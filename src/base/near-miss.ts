/** Insertions, deletions, replacements and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const [above, row] = [rows[i - 1], [i]];
    for (let j = 1; j <= b.length; j++) {
      const replaced = above[j - 1] + Number(a[i - 1] !== b[j - 1]);
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, replaced);
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      if (swapped) row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}

/**
 * The message that refuses `given`. It names the choice that was probably meant, or else all of
 * them.
 */
export function unknownChoice(what: string, given: string, choices: readonly string[]): string {
  const word = given.toLowerCase().slice(0, 64);
  const ranked = choices
    .map((choice) => {
      const begun = word.replace(/^-+/, '').length > 2 && choice.startsWith(word);
      return { choice, distance: begun ? 1 : editDistance(word, choice.toLowerCase()) };
    })
    .sort((a, b) => a.distance - b.distance);
  const near = ranked.length > 0 && ranked[0].distance <= Math.min(2, word.length / 3);
  const hint = near ? `did you mean ${ranked[0].choice}?` : `choose from ${choices.join(', ')}`;
  return `unknown ${what} '${given}': ${hint}`;
}
