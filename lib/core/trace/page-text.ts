// Web pages and documents as browsing tools hand them over: an address, menus and icons, and
// somewhere among those the content.

const ADDRESS_LINE = /^\s*(?:(?:Current|Page) )?(?:URL|Address): *(\w+:\S+) *\r?\n/i;
/** The sentence with which an agent that wraps a browser turns from what it did to what it saw. */
const VIEW_LINE = /^(?:Here|Below|This) is (?:a|the) (?:screenshot|snapshot) of\b/m;
const METADATA = /^.{0,80}\bmeta ?(?:data|tags)\b.{0,80}:\s*^[{[]\r?$[^]*?^[}\]]\r?$/im;
/** Link targets, tags, icon fonts, encoded tokens and Markdown's marks. */
const CLUTTER =
  /\]\([^)\s]{0,2000}\)|<[^<>\s]{1,40}>|\p{Co}|[\w+/=-]{60,}|(?<![\p{L}\d])_+|[[\]*#\\|]|={3,}/gu;
const OPAQUE_ID = /\b(?=[a-z]{0,40}\d)[a-z\d]{16,}\b/gi;
/** A line with this many words is content, where a menu's entries have a few. */
const SENTENCE_WORDS = 8;
/** Past this many short lines, they are the content, as in a table. */
const LONGEST_MENU = 40;
const SCAN_LENGTH = 30_000;

export interface Page {
  address?: string;
  /** Where the text turns to what was seen. An address is left before it: the agent chose that. */
  from: number;
}

/** The page that a text holds, if it holds one. */
export function findPage(text: string): Page | undefined {
  const opening = text.slice(0, 2000);
  const header = ADDRESS_LINE.exec(opening);
  if (header) return { address: header[1], from: header[0].length };
  const from = opening.search(VIEW_LINE);
  return from < 0 ? undefined : { from };
}

export interface PageLine {
  /** Where the line starts in the text. */
  at: number;
  words: string;
}

/** The lines of a page that say something, without its block of metadata. */
export function pageLines(text: string, { from }: Page): PageLine[] {
  const body = text.slice(from, from + SCAN_LENGTH);
  const visible = body.replace(METADATA, (block) => '\n'.repeat(block.length));
  return [...visible.matchAll(/^.+$/gm)].flatMap(({ 0: line, index }) => {
    const words = line.replace(CLUTTER, ' ').replace(/\s+/g, ' ').trim();
    return /[\p{L}\d]/u.test(words) && !VIEW_LINE.test(line) ? [{ at: from + index, words }] : [];
  });
}

function isSentence({ words }: PageLine): boolean {
  // A search box repeats a long query, but without a full stop.
  const isPunctuated = /\p{L}{2}[.!?](?:\s|"|$)/u.test(words);
  return isPunctuated && !words.endsWith(':') && words.split(' ').length >= SENTENCE_WORDS;
}

/** These lines from where the menus end: the first sentence, with the line that heads it. */
export function contentOf(lines: PageLine[]): PageLine[] {
  const sentence = lines.slice(0, LONGEST_MENU).findIndex(isSentence);
  const rest = lines.slice(Math.max(0, sentence - 1));
  // A line that ends in a colon only announces what follows.
  const first = rest.findIndex(({ words }) => !words.endsWith(':'));
  return rest.slice(Math.max(0, first));
}

/** The end of an address, which is the part that differs from one page of a site to the next. */
export function shortAddress(address: string): string {
  const path = address.replace(/^\w+:\/\/[^/]*(?=\/.)/, '').replace(OPAQUE_ID, '…');
  return path.length > 32 ? `${path.slice(0, 12)}…${path.slice(-19)}` : path;
}

export function joinLines(lines: PageLine[]): string {
  return lines
    .slice(0, 20)
    .map(({ words }) => words)
    .join(' · ');
}
