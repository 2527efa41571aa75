/**
 * The start and the end of a long text. A step can hold megabytes of output, and its ends are the
 * most informative part.
 */
export function startAndEnd(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, most * 0.75)}\n${text.slice(-most * 0.25)}`;
}

/** The distinct words and numbers of a text, in lower case and without thousands separators. */
export function distinctTerms(text: string): Set<string> {
  const lower = text.toLowerCase().replace(/,(?<=\d,)(?=\d{3})/g, '');
  return new Set(lower.match(/\p{L}{3,}|\d+(?:\.\d+)?/gu));
}

export function isNumber(term: string): boolean {
  const code = term.charCodeAt(0);
  return code >= 48 && code <= 57;
}
