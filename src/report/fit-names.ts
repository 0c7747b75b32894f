// Cuts names to the width of a terminal's column, so that those that differ still look different.
import { groupBy } from '../base/maps.js';
import { claim } from '../base/short-name.js';
import { textKey } from '../base/text-key.js';

const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/u;
const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;

/** In the cells of a terminal. */
export function widthOf(text: string): number {
  if (/^[ -\u02ff]*$/.test(text)) return text.length;
  let width = 0;
  for (const character of text) {
    width += ZERO_WIDTH.test(character) ? 0 : WIDE.test(character) ? 2 : 1;
  }
  return width;
}

function takeWidth(characters: string[], width: number): string[] {
  const over = characters.findIndex((character) => (width -= widthOf(character)) < 0);
  return over < 0 ? characters : characters.slice(0, over);
}

/** Keeps about `headWidth` of the start, and as much of the end as then fits. */
function cutMiddle(name: string, width: number, headWidth: number): string {
  const head = takeWidth([...name.slice(0, 4 * width)], headWidth).join('');
  const tail = takeWidth([...name.slice(-4 * width)].reverse(), width - 1 - widthOf(head));
  return `${head}…${tail.reverse().join('')}`;
}

/** What follows a short name's first `<`, `…` or `[` is what sets it apart, so the cut goes before. */
function cut(name: string, width: number): string {
  if (widthOf(name) <= width) return name;
  const mark = name.search(/[<…]| \[/);
  if (mark < 0) return cutMiddle(name, width, Math.ceil((width - 1) * 0.65));
  const room = width - 1 - widthOf(name.slice(mark).replace(/^…/, ''));
  return cutMiddle(name, width, Math.max(room, Math.ceil(width / 3)));
}

/** For names that `cut` makes alike: their start, and then from the word in which they first differ. */
function cutAtDifference(names: string[], width: number): string[] {
  let at = 0;
  while (names.every((name) => name[at] === names[0][at])) at++;
  const head = takeWidth([...names[0].slice(0, 4 * width)], width >> 2).join('');
  const room = width - 2 - widthOf(head);
  const before = names[0].slice(Math.max(0, at - (room >> 1)), at);
  const from = at - (/[a-z\d]*[\ud800-\udbff]?$/i.exec(before)?.[0].length ?? 0);
  return names.map((name) => {
    const rest = name.slice(from, from + 4 * width);
    const shown = widthOf(rest) <= room + 1 ? rest : `${takeWidth([...rest], room).join('')}…`;
    return `${head}…${shown}`;
  });
}

/** Each name within `width`, which is 12 or more. Equal names stay equal, and no others become so. */
export function fitNames(names: readonly string[], width: number): string[] {
  const fitted = new Map<string, string>();
  const taken = new Set(names.filter((name) => widthOf(name) <= width));
  const long = new Map(names.flatMap((n) => (widthOf(n) > width ? [[textKey(n), n]] : [])));
  for (const [usual, alike] of groupBy(long.values(), (name) => cut(name, width))) {
    const forms = alike.length > 1 ? cutAtDifference(alike, width) : [usual];
    alike.forEach((name, i) => {
      const form = (tag: string): string => (tag ? cut(name, width - tag.length) + tag : forms[i]);
      fitted.set(textKey(name), claim(taken, name, form));
    });
  }
  return names.map((name) => fitted.get(textKey(name)) ?? name);
}
