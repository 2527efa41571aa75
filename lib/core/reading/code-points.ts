const SURROGATE = /[\ud800-\udbff]/;

function width(text: string, index: number): number {
  return (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
}

export function countPoints(text: string): number {
  if (!SURROGATE.test(text)) return text.length;
  let points = 0;
  for (let index = 0; index < text.length; index += width(text, index)) points++;
  return points;
}

/** The string index at which a code point starts; the text's length when it has fewer. */
export function indexOfPoint(text: string, point: number): number {
  if (!SURROGATE.test(text)) return Math.max(0, Math.min(point, text.length));
  let index = 0;
  for (let seen = 0; seen < point && index < text.length; seen++) index += width(text, index);
  return index;
}

export function slicePoints(text: string, start: number, end: number): string {
  return text.slice(indexOfPoint(text, start), indexOfPoint(text, end));
}

/** At most `points` code points, with an ellipsis when something was left out. */
export function clip(text: string, points: number): string {
  const end = indexOfPoint(text, points);
  return end < text.length ? `${text.slice(0, end)}…` : text;
}
