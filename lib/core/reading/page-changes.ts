import { contentOf, findPage, joinLines, pageLines, shortAddress } from '../trace/page-text';
import { summariseStep } from '../trace/summary';
import { countPoints } from './code-points';
import type { PageChange } from './schemas';

/**
 * A browsing tool returns the whole page after every action, so its results all open alike. What
 * tells them apart is what the page before did not hold.
 */
export class PageChanges {
  private last?: { step: number; address: string; lines: Set<string> };

  /** Takes the texts of a run in order, and answers for those that are pages with an address. */
  add(place: { step: number; part: number }, text: string): PageChange | undefined {
    const page = findPage(text);
    if (!page?.address) return undefined;
    const { address } = page;
    const [before, lines] = [this.last, pageLines(text, page)];
    this.last = { step: place.step, address, lines: new Set(lines.map(({ words }) => words)) };
    const fresh = contentOf(lines.filter(({ words }) => !before?.lines.has(words)));
    const moved = address !== before?.address;
    const news = before && fresh.length === 0 ? `Nothing new since step ${before.step}` : '';
    const line = `${moved ? shortAddress(address) : ''} ${news || joinLines(fresh)}`;
    return {
      ...place,
      summary: summariseStep({ parts: [{ type: 'text', text: line }] }),
      start: fresh[0] && countPoints(text.slice(0, fresh[0].at)),
    };
  }
}
