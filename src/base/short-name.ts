// The names by which kernels are shown: short, and different wherever the whole names differ.
import { kernelLabel } from './kernel-label.js';
import { ensure, groupBy } from './maps.js';
import { sha256 } from './sha256.js';
import { textKey } from './text-key.js';

/** Gives the name to show for a whole one. */
export type Namer = (name: string) => string;

export interface NameOptions {
  /** Show kernels by their whole names, not by short ones. JSON and CSV always have them whole. */
  fullNames?: boolean | undefined;
}

/** Names that this many words do not tell apart get a hash. */
const MAX_HINTS = 3;
const MAX_HINT_LENGTH = 24;

/** The words of a name that say most, being neither numbers nor namespaces, and then all of them. */
function wordLists(name: string): string[][] {
  const word = name.includes('(') ? /(?:unsigned |signed |long )?\w+(?:::)?|[*&]/g : /[^\W_]+/g;
  const words = name.match(word) ?? [];
  return [words.filter((text) => !/^\d|:$/.test(text)), words];
}

/** Each name's word at the first place where they are not all alike; none if there is no such place. */
function firstDifference(names: string[][][]): string[] | undefined {
  for (const list of [0, 1]) {
    const longest = names.reduce((most, lists) => Math.max(most, lists[list].length), 0);
    for (let at = 0; at < longest; at++) {
      if (names.every((lists) => lists[list][at] === names[0][list][at])) continue;
      return names.map((lists) => lists[list].at(at) ?? '');
    }
  }
  return undefined;
}

function withHints(label: string, hints: string[]): string {
  const text = hints.flatMap((hint) => hint.slice(0, MAX_HINT_LENGTH) || []).join(' ');
  return text ? `${label} [${text}]` : label;
}

/** Takes the first of `form('')`, `form('#' + a hash of name)` and longer hashes that is free. */
export function claim(taken: Set<string>, name: string, form: (tag: string) => string): string {
  let shown = form('');
  for (let attempt = 0; taken.has(shown); attempt++) {
    const hash = sha256(`${attempt} ${name}`).toString('hex');
    shown = form(`#${hash.slice(0, 4 + (attempt >> 2))}`);
  }
  taken.add(shown);
  return shown;
}

const tagged = (text: string) => (tag: string) => (tag ? `${text} ${tag}` : text);

/** For names with one label, the few words of each that set it apart from the rest. */
function hintsFor(names: string[]): string[][] {
  const members = names.map((name) => ({ lists: wordLists(name), hints: [] as string[] }));
  const split = (group: typeof members, depth: number): void => {
    const words = depth < MAX_HINTS && firstDifference(group.map(({ lists }) => lists));
    if (!words) return;
    group.forEach(({ hints }, i) => hints.push(words[i]));
    for (const alike of groupBy(group, (_, i) => textKey(words[i])).values()) {
      if (alike.length > 1) split(alike, depth + 1);
    }
  };
  split(members, 0);
  return members.map(({ hints }) => hints);
}

/**
 * Names each of a set of kernels. The order of `names` makes no difference, and text that is not
 * among them is given back as it is.
 */
export function shortNames(names: Iterable<string>, { fullNames }: NameOptions = {}): Namer {
  if (fullNames) return (name) => name;
  const distinct = [...new Map(Array.from(names, (name) => [textKey(name), name])).values()];
  const shown = new Map<string, string>();
  const taken = new Set<string>();
  for (const [label, group] of groupBy(distinct.sort(), kernelLabel)) {
    const hints = group.length > 1 ? hintsFor(group) : [[]];
    group.forEach((name, i) => {
      shown.set(textKey(name), claim(taken, name, tagged(withHints(label, hints[i]))));
    });
  }
  return (name) => shown.get(textKey(name)) ?? name;
}

/**
 * Names kernels as they are met, for output that cannot be revised. The first with a label gets it
 * bare, and later ones add the word in which they differ from that one.
 */
export function streamingShortNames({ fullNames }: NameOptions = {}): Namer {
  if (fullNames) return (name) => name;
  const shown = new Map<string, string>();
  const taken = new Set<string>();
  const firstWith = new Map<string, string>();
  return (name) =>
    ensure(shown, textKey(name), () => {
      const label = kernelLabel(name);
      const first = ensure(firstWith, label, () => name);
      const hints = first === name ? [] : hintsFor([first, name])[1];
      return claim(taken, name, tagged(withHints(label, hints)));
    });
}
