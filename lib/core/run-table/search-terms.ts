/*
 * A run matches a query when each term starts a word in its task or steps, ignoring case. The index
 * holds only ASCII words, so that it behaves the same in every database locale. The index alone
 * answers a one-word term. For any other term it narrows down the runs, whose text is then
 * searched.
 */

const WORD = /[A-Za-z0-9]+/g;
const LONGEST_WORD = 24;

export interface SearchTerm {
  /** A regular expression for Postgres, whose one group is the matched text. */
  pattern: string;
  /** Words that every match holds, the last perhaps with more after it. */
  words: string[];
  /** Having a word that starts with `words[0]` is the same as matching. */
  settledByIndex: boolean;
}

export function indexWords(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.slice(0, LONGEST_WORD).toLowerCase());
}

function characterPattern(character: string): string {
  if (character === ' ') return '\\s+';
  const cases = new Set([character, character.toLowerCase(), character.toUpperCase()]);
  const single = [...cases].filter((each) => [...each].length === 1);
  if (single.length > 1) return `[${single.join('')}]`;
  return character.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
}

function toTerm(text: string): SearchTerm {
  const words = indexWords(text);
  const start = /^[A-Za-z0-9]/.test(text) ? '(?:^|[^A-Za-z0-9])' : '';
  return {
    pattern: `${start}(${[...text].map(characterPattern).join('')})`,
    words,
    settledByIndex: /^[A-Za-z0-9]+$/.test(text) && text.length <= LONGEST_WORD,
  };
}

/** Terms are separated by spaces, except within double quotes. */
export function searchTerms(query: string): SearchTerm[] {
  const texts = [...query.matchAll(/["“”]([^"“”]*)["“”]?|[^\s"“”]+/g)].map(([bare, quoted]) =>
    (quoted ?? bare).trim().replace(/\s+/g, ' '),
  );
  return [...new Set(texts)].filter(Boolean).map(toTerm);
}

/** The terms' words as a Postgres tsquery; empty when they have none. */
export function wordQuery(terms: SearchTerm[]): string {
  return terms
    .flatMap(({ words }) => words.map((word, at) => (at === words.length - 1 ? `${word}:*` : word)))
    .join(' & ');
}
