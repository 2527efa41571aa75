import { align, decode, withoutTerminalCodes, type Mapped } from '@/lib/core/reading/source-map';
import { indexFrom } from '@/lib/core/reading/visible-steps';

/**
 * Attributes that tie an element to the stretch of a part's text that it shows.
 * `escaped` is the inside of a JSON string; `exact` is shown character for character.
 */
export interface Anchor {
  'data-from'?: number;
  'data-to'?: number;
  'data-reading'?: 'escaped' | 'exact';
}

export function anchor(from: number, to: number, reading?: Anchor['data-reading']): Anchor {
  return { 'data-from': from, 'data-to': to, 'data-reading': reading };
}

/** Marks text that the app adds inside a part, so that it is never quoted or highlighted. */
export const OWN_WORDS = { 'data-own': '' };

/** The text nodes of a rendered part, each with the source range of its characters. */
export type TextMap = (Mapped & { node: Text })[];

interface Scope {
  source: Mapped;
  cursor: number;
  exact: boolean;
}

function scopeOf(source: string, from: number, to: number, reading?: string): Scope {
  const decoded = decode(source, from, to, reading === 'escaped');
  const exact = reading === 'exact';
  return { source: exact ? decoded : withoutTerminalCodes(decoded), cursor: 0, exact };
}

export function mapText(root: Element, source: string): TextMap {
  const map: TextMap = [];
  const visit = (parent: Element, scope: Scope): void => {
    for (const node of parent.childNodes) {
      if (node instanceof Text) {
        const { cursor } = scope;
        const shown = scope.exact
          ? scope.source.text.slice(cursor, cursor + node.length)
          : node.data;
        const [mapped, next] = align(scope.source, cursor, shown);
        map.push({ ...mapped, node });
        scope.cursor = next;
      } else if (node instanceof HTMLElement && !('own' in node.dataset)) {
        const { from, to, reading } = node.dataset;
        if (from === undefined) visit(node, scope);
        else {
          visit(node, scopeOf(source, Number(from), Number(to), reading));
          scope.cursor = indexFrom(scope.source.starts, Number(to));
        }
      }
    }
  };
  visit(root, scopeOf(source, 0, source.length));
  return map;
}

/** The stretch of source under a range of the page, or nothing if it covers none. */
export function sourceRange(map: TextMap, range: Range): [number, number] | undefined {
  let [from, to] = [Infinity, -Infinity];
  for (const { node, starts, ends } of map) {
    if (!range.intersectsNode(node)) continue;
    const first = node === range.startContainer ? range.startOffset : 0;
    const last = node === range.endContainer ? range.endOffset : node.length;
    if (first === last) continue;
    from = Math.min(from, starts[first] ?? from);
    to = Math.max(to, ends[last - 1] ?? to);
  }
  return from < to ? [from, to] : undefined;
}

/** The ranges of the page that show a stretch of source. */
export function pageRanges(map: TextMap, from: number, to: number): Range[] {
  return map.flatMap(({ node, starts, ends }) => {
    const [first, last] = [indexFrom(ends, from + 1), indexFrom(starts, to)];
    if (first >= last) return [];
    const range = new Range();
    range.setStart(node, first);
    range.setEnd(node, last);
    return [range];
  });
}
