import { anyOf } from './map-text';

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
