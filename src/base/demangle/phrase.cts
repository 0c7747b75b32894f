// What the grammar produces. Phrases are joined with `+` and never inspected, so they stay ropes:
// a substitution used a thousand times is stored once, and its length is known without expanding it.

/** How loosely an expression binds. */
export enum Binding {
  Primary,
  Postfix,
  Unary,
  Cast,
  MemberPointer,
  Multiplicative,
  Additive,
  Shift,
  ThreeWay,
  Relational,
  Equality,
  BitAnd,
  BitXor,
  BitOr,
  And,
  Or,
  Conditional,
  Assignment,
  Comma,
}

/** A name, type or expression as text. Never changed once made. */
export interface Phrase {
  /** A type wraps what it declares: `void (*` and `)(int)`. All else has only a left side. */
  left: string;
  right: string;
  /** Set on the types that need parentheses around a pointer to them. */
  shape?: 'array' | 'function';
  /** For an array, `right` without its leading space. */
  bounds?: string;
  /** For a reference, what it refers to and its `&` or `&&`, so that references can collapse. */
  reference?: { target: Phrase; sigil: string };
  /** For a class, the name of its constructors. */
  className?: string;
  binding?: Binding;
  /** For an expression with a bare `>`, the spelling that is safe in a template argument list. */
  guarded?: string;
  /** Where it mentions a parameter pack that is yet to be expanded: its text for each element. */
  pack?: Phrase[];
  /** For a template argument that is a whole pack, its elements. */
  elements?: Phrase[];
}

export const plain = (left: string): Phrase => ({ left, right: '' });

export const spell = (phrase: Phrase): string => phrase.left + phrase.right;

export const NOTHING = plain('');

/** Joins with commas, passing over empty packs. */
export function commaList(items: Phrase[], spellItem = spell): string {
  let list = '';
  for (const item of items) {
    const text = item.binding === Binding.Comma ? `(${spell(item)})` : spellItem(item);
    if (text.length > 0) list = list.length > 0 ? `${list}, ${text}` : text;
  }
  return list;
}
