import { useLayoutEffect, useRef, type RefObject } from 'react';
import type { Evidence } from '@/lib/core/labels/finding';
import { countPoints, indexOfPoint } from '@/lib/core/reading/code-points';
import type { PlacedQuote } from '../annotations';
import { mapText, pageRanges, sourceRange } from './text-map';

/** The page of a part that is on screen. */
interface ShownText {
  step: number;
  part: number;
  text: string;
  /** Code points of the part before `text`. */
  offset: number;
}

/** Each kind is styled by `::highlight(step-KIND)`, so painting adds no element. */
export type Paint = Evidence & { kind: 'quote' | 'hit' | 'focus' };
const PRIORITY = { quote: 0, hit: 1, focus: 2 };

const shownTexts = new WeakMap<Element, ShownText>();

function highlightOf(kind: Paint['kind']): Highlight {
  const highlight = CSS.highlights.get(`step-${kind}`) ?? new Highlight();
  highlight.priority = PRIORITY[kind];
  CSS.highlights.set(`step-${kind}`, highlight);
  return highlight;
}

/** A stretch of `text` by string index. A quote with no offsets is looked for by its words. */
export function locate(evidence: Evidence, text: string, offset: number): [number, number] {
  const { start, end, quote } = evidence;
  if (start !== undefined && end !== undefined) {
    return [indexOfPoint(text, start - offset), indexOfPoint(text, end - offset)];
  }
  const at = text.indexOf(quote);
  return at < 0 ? [0, 0] : [at, at + quote.length];
}

function paint(root: Element, { text, offset }: ShownText, paints: readonly Paint[]): () => void {
  const map = mapText(root, text);
  const painted = paints.flatMap((item) =>
    pageRanges(map, ...locate(item, text, offset)).map((range) => {
      const highlight = highlightOf(item.kind).add(range);
      return () => highlight.delete(range);
    }),
  );
  return () => painted.forEach((erase) => erase());
}

/** Makes an element's text quotable, and keeps `paints` highlighted in it. */
export function useShownText(
  { step, part, text, offset }: ShownText,
  paints: readonly Paint[],
): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const root = ref.current;
    if (!root) return;
    const shown = { step, part, text, offset };
    shownTexts.set(root, shown);
    if (paints.length === 0 || !('highlights' in CSS)) return;
    let erase = paint(root, shown, paints);
    // Unfolding and late syntax colours replace the text nodes.
    const observer = new MutationObserver(() => {
      erase();
      erase = paint(root, shown, paints);
    });
    observer.observe(root, { childList: true, characterData: true, subtree: true });
    return () => {
      observer.disconnect();
      erase();
    };
  }, [step, part, text, offset, paints]);
  return ref;
}

/** Where the focused hit or quote is drawn, once it is. */
export function focusRectangle(within: Element): DOMRect | undefined {
  if (!('highlights' in CSS)) return undefined;
  const range = [...highlightOf('focus')].find((item) => within.contains(item.startContainer));
  return range instanceof Range ? range.getBoundingClientRect() : undefined;
}

/** Selects the hit in focus, so that it can be extended and quoted without a pointer. */
export function selectFocus(): boolean {
  const ranges = 'highlights' in CSS ? [...highlightOf('focus')] : [];
  const [first, last] = [ranges[0], ranges.at(-1)];
  if (!first || !last) return false;
  const { startContainer, startOffset } = first;
  document
    .getSelection()
    ?.setBaseAndExtent(startContainer, startOffset, last.endContainer, last.endOffset);
  return true;
}

/** The selection as evidence, kept to the first part that it touches inside `container`. */
export function selectedEvidence(container: Element): PlacedQuote | null {
  const selection = document.getSelection();
  if (!selection || selection.isCollapsed || selection.rangeCount === 0) return null;
  const range = selection.getRangeAt(0);
  for (const root of container.querySelectorAll('[data-part]')) {
    const shown = shownTexts.get(root);
    if (!shown || !range.intersectsNode(root)) continue;
    const [from, to] = sourceRange(mapText(root, shown.text), range) ?? [0, 0];
    const selected = shown.text.slice(from, to);
    const quote = selected.trim();
    if (!quote) continue;
    const start = shown.offset + countPoints(shown.text.slice(0, from + selected.indexOf(quote)));
    return { step: shown.step, part: shown.part, start, end: start + countPoints(quote), quote };
  }
  return null;
}
