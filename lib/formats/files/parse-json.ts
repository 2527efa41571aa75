import { visit } from 'jsonc-parser';
import { Refusal } from '@/lib/core/errors';
import { isTooDeep } from '@/lib/core/json';
import { LIMITS } from '../limits';
import { isRounded, quoteLongNumbers } from '../shared/long-numbers';

export type Parsed = { value: unknown } | { fault: 'cut' | 'invalid' | 'deep' };

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)/.source;
const SLIPS = new RegExp(`${STRING}|,(?=\\s*[}\\]])|-?\\bInfinity\\b|\\bNaN\\b`, 'gs');
const BRACKETS = new RegExp(`${STRING}|[[\\]{}]`, 'gs');

/** Mends a trailing comma, and the NaN and Infinity that Python writes. */
function mend(text: string): string {
  return text.replace(SLIPS, (match) => (match[0] === '"' ? match : match === ',' ? ' ' : 'null'));
}

/** The documents of a text that holds several, one after another. Null if the last is unclosed. */
export function splitDocuments(text: string): string[] | null {
  const documents: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(BRACKETS)) {
    if (token[0] === '"') continue;
    depth += token === '{' || token === '[' ? 1 : -1;
    if (depth !== 0) continue;
    documents.push(text.slice(start, index + 1));
    start = index + 1;
  }
  if (depth > 0) return null;
  return text.slice(start).trim() ? [...documents, text.slice(start)] : documents;
}

function attempt(text: () => string): Parsed | undefined {
  try {
    const json = text();
    const value: unknown = JSON.parse(json);
    let rounded = false;
    if (isTooDeep(value, (number) => (rounded ||= isRounded(number)))) return { fault: 'deep' };
    return { value: rounded ? JSON.parse(quoteLongNumbers(json)) : value };
  } catch {
    return undefined;
  }
}

export function parseJson(text: string): Parsed {
  const parsed = attempt(() => text) ?? attempt(() => mend(text));
  if (parsed) return parsed;
  try {
    return { fault: splitDocuments(text) ? 'invalid' : 'cut' };
  } catch {
    // A string with millions of escapes can exhaust the pattern's stack.
    return { fault: 'invalid' };
  }
}

/** In the order of jsonc-parser's error codes, from 1. */
const CAUSES = [
  'unexpected text',
  'a malformed number',
  'expected a quoted name',
  'expected a value',
  'expected a colon',
  'expected a comma',
  'expected a closing brace',
  'expected a closing bracket',
  'text after the end',
  'a comment',
  'an unclosed comment',
  'an unclosed string',
  'an unfinished number',
  'a malformed \\u escape',
  'a malformed escape',
  'a control character in a string',
];

/** The first fault of a text. `JSON.parse` does not always say where it is. */
function firstFault(text: string): string {
  let found = '';
  const onError = (code: number, _at: number, _length: number, line: number, column: number) => {
    const place = `${text.trim().includes('\n') ? `line ${line + 1}, ` : ''}column ${column + 1}`;
    found = ` at ${place}: ${CAUSES[code - 1]}`;
    throw new SyntaxError(found);
  };
  try {
    visit(mend(text), { onError }, { disallowComments: true });
  } catch {
    // Thrown above to stop at the first fault, or by nesting too deep to follow.
  }
  return found;
}

export function jsonRefusal(text: string, fault: 'cut' | 'invalid' | 'deep'): Refusal {
  if (fault === 'deep') {
    return new Refusal(
      'too_large',
      `The JSON is nested more than ${LIMITS.jsonDepth} levels deep.`,
    );
  }
  const what =
    fault === 'cut' ? 'The JSON is cut off or unclosed. It fails' : 'The JSON is invalid';
  return new Refusal('invalid', `${what}${firstFault(text)}.`);
}
