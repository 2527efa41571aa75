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
  const opening = text.slice(0, Math.max(0, point));
  if (!SURROGATE.test(opening)) return opening.length;
  let index = 0;
  for (let seen = 0; seen < point && index < text.length; seen++) index += width(text, index);
  return index;
}

export function slicePoints(text: string, start: number, end: number): string {
  return text.slice(indexOfPoint(text, start), indexOfPoint(text, end));
}

/** Whether each quote is the text at its offsets. The text is walked once, however many there are. */
export function holdsQuotes(
  text: string,
  quotes: { quote: string; start?: number; end?: number }[],
): boolean {
  let [rest, passed] = [text, 0];
  return quotes
    .map(({ quote, start = 0, end = Infinity }) => ({ quote, start, end }))
    .sort((a, b) => a.start - b.start)
    .every(({ quote, start, end }) => {
      [rest, passed] = [rest.slice(indexOfPoint(rest, start - passed)), start];
      return slicePoints(rest, 0, end - start) === quote;
    });
}

/** At most `points` code points, with an ellipsis when something was left out. */
export function clip(text: string, points: number): string {
  const end = indexOfPoint(text, points);
  return end < text.length ? `${text.slice(0, end)}…` : text;
}
