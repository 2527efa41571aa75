import {
  fold,
  folded,
  readings,
  replaceSpans,
  spansOf,
  type Reading,
  type Span,
} from './spellings';

/** A pattern for any of the texts, exactly as given, the longest first. */
function anyOf(texts: string[]): string {
  return texts
    .toSorted((a, b) => b.length - a.length)
    .map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    .join('|');
}

export const isFullName = (name: string): boolean => /\S\s+\S/.test(name);

const wholeWords = (names: string[], flags: string): RegExp[] => {
  if (names.length === 0) return [];
  // A script that is written without spaces has no edge of a word to look for.
  const letter = String.raw`[\p{Cased}\p{N}]`;
  const pattern = anyOf(names).replace(/\s+/g, String.raw`\s+`);
  return [new RegExp(`(?<!${letter})(?:${pattern})(?!${letter})`, flags)];
};

/** Full names in any case and spacing. A single word must match exactly: "Mark" is also a verb. */
export function namePatterns(names: string[]): RegExp[] {
  const single = names.filter((name) => !isFullName(name));
  return [...wholeWords(names.filter(isFullName), 'giu'), ...wholeWords(single, 'gu')];
}

export type Masker = (text: string) => string;

/** A value that decodes to less than this would be found in ordinary words. */
const SHORTEST_DECODED = 4;

function valuePatterns(values: string[]): RegExp[] {
  const spellings = values.flatMap((value) =>
    readings(value)
      .map((reading) => folded(reading).text)
      .filter((text, depth) => (depth ? text.trim().length >= SHORTEST_DECODED : text)),
  );
  if (spellings.length === 0) return [];
  // Words may be parted by a line break, or by the plus sign of a query string.
  const spaced = spellings.map((text) => text.replace(/(?<=\S)\s+(?=\S)/g, '\0'));
  return [new RegExp(anyOf([...new Set(spaced)]).replaceAll('\0', String.raw`[\s+\0]+`), 'g')];
}

function spansIn({ text, inOriginal }: Reading, patterns: RegExp[]): Span[] {
  return patterns.flatMap((pattern) => spansOf(text, pattern)).map(inOriginal);
}

/** Masks each value wherever it stands and however it is spelled, and each name as whole words. */
export function createMasker(values: string[], names: string[] = []): Masker {
  if (values.length + names.length === 0) return (text) => text;
  const anyCase = [...valuePatterns(values), ...namePatterns(names.filter(isFullName).map(fold))];
  const exact = namePatterns(names.filter((name) => !isFullName(name)));
  return (text) => {
    const spans = readings(text).flatMap((reading) => [
      ...spansIn(folded(reading), anyCase),
      ...spansIn(reading, exact),
    ]);
    // One block for each code point, so that offsets into the text still hold.
    return replaceSpans(text, spans, (hidden) => '█'.repeat([...hidden].length));
  };
}
