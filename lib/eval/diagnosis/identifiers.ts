import type { Call } from './events';

const TOKEN = /[\p{L}\p{N}][\p{L}\p{N}_-]{0,199}/gu;

/** Words and identifiers in lower case. "-" and "_" join, so `gift_card_7` is one. */
function tokensOf(text: string): string[] {
  return (text.toLowerCase().match(TOKEN) ?? []).map((token) =>
    token.endsWith('-') || token.endsWith('_') ? token.replace(/[_-]+$/, '') : token,
  );
}

/** The words that a run has shown so far. */
export class Vocabulary {
  private readonly tokens = new Set<string>();

  add(text: string): void {
    const unescaped = text.includes('\\')
      ? text
          .replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(parseInt(code, 16)))
          .replace(/\\[nrt]/g, ' ')
      : text;
    for (const token of tokensOf(unescaped === text ? text : `${text} ${unescaped}`)) {
      this.tokens.add(token);
      if (/[_-]/.test(token)) for (const piece of token.split(/[_-]/)) this.tokens.add(piece);
    }
  }

  holds(value: string): boolean {
    return tokensOf(value).every((token) => this.tokens.has(token));
  }
}

const ID_KEY =
  /(?:^|[_-])(?:id|ID|uuid|sku)s?$|[a-z](?:Id|ID)s?$|(?:order|account|flight|ticket|tracking|booking|invoice)_?[nN](?:umber|o)s?$/;
const LEAST_ID_LENGTH = 4;
const MOST_IDENTIFIERS = 50;
const MOST_DEPTH = 6;

/** The values that a call passes under names such as `id`, `order_id` and `itemIds`. */
export function identifiersOf(call: Call): string[] {
  const found = new Set<string>();
  function visit(node: unknown, key: string, depth: number): void {
    if (found.size >= MOST_IDENTIFIERS || depth > MOST_DEPTH) return;
    if (Array.isArray(node)) node.forEach((item) => visit(item, key, depth + 1));
    else if (typeof node === 'object' && node) {
      for (const [name, inner] of Object.entries(node)) visit(inner, name, depth + 1);
    } else if (ID_KEY.test(key) && (typeof node === 'string' || Number.isSafeInteger(node))) {
      const text = String(node);
      if (text.length >= LEAST_ID_LENGTH && text.length <= 200) found.add(text);
    }
  }
  visit(call.data, '', 0);
  return [...found];
}

export function toolWords(tool: string): string[] {
  return tool
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
}

const READING = new Set(
  'get list find search read view show look lookup query fetch check inspect describe ls cat grep glob think calculate'.split(
    ' ',
  ),
);

/** Whether a tool's name suggests that it changes nothing. */
export function onlyReads(tool: string): boolean {
  return toolWords(tool).some((word) => READING.has(word));
}
