import { contentOf, findPage, pageLines } from '../trace/page-text';
import type { Part, Step } from '../trace/step';
import { isPromptPart } from '../trace/text';

/** Characters on a line of the steps pane, roughly. */
const LINE_WIDTH = 84;
/** A part is folded only if that hides at least this many lines. */
const FEWEST_HIDDEN = 5;

/** How many lines of a part show before it folds. What an agent says and does gets the most. */
export function foldLimit(step: Pick<Step, 'role' | 'error'>, part: Part): number {
  if (part.type === 'tool_result') return (part.isError ?? step.error) ? Infinity : 12;
  if (isPromptPart(part)) return 4;
  if (step.error) return Infinity;
  if (step.role === 'system') return 6;
  return step.role === 'tool' || part.type === 'thought' ? 14 : 22;
}

export function shouldFold(lines: number, limit: number): boolean {
  return lines >= limit + FEWEST_HIDDEN;
}

function wrapped(line: string): number {
  return Math.max(1, Math.ceil(line.length / LINE_WIDTH));
}

/** Lines as the reader wraps them. */
export function countLines(text: string): number {
  return text.split('\n').reduce((lines, line) => lines + wrapped(line), 0);
}

/** The opening of a text: enough to fill `lines` lines even in a wide pane. */
export function opening(text: string, lines: number): string {
  if (lines === Infinity) return text;
  const kept = text.split('\n', 2 * lines).join('\n');
  return kept.slice(0, 2 * lines * LINE_WIDTH).replace(/\p{Cs}$/u, '');
}

export const ENDING_LINES = 4;

/** Where the last few lines of a text start. */
export function endingStart(text: string): number {
  const ending = text.slice(-ENDING_LINES * LINE_WIDTH).replace(/^\p{Cs}/u, '');
  const lines = ending.split('\n');
  // The first is most likely the end of a longer line.
  const whole = lines.length > 1 ? lines.slice(1) : lines;
  return text.length - whole.slice(-ENDING_LINES).join('\n').length;
}

/** Fewer lines than this are not worth a gap in the text. */
const SHORTEST_GAP = 3;

/**
 * What a folded page leaves out between its opening and its content: metadata and menus.
 * `contentAt` overrides where the content starts.
 */
export function skippedStretch(
  text: string,
  contentAt?: number,
): { from: number; to: number } | undefined {
  const page = findPage(text);
  if (!page) return undefined;
  const to = contentAt ?? contentOf(pageLines(text, page))[0]?.at ?? 0;
  // The line that says which page it is stays in sight.
  const from = page.address ? page.from : text.indexOf('\n', page.from) + 1;
  const isWorthIt = from > 0 && to < text.length && countLines(text.slice(from, to)) > SHORTEST_GAP;
  return isWorthIt ? { from, to } : undefined;
}
