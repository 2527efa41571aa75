import type { Step } from '../trace/step';
import { partText, stripTerminalCodes } from '../trace/text';
import { countPoints } from './code-points';
import { producersOf } from './origin';
import type { FindMode, FindResult } from './schemas';

export const HIT_LIMIT = 2000;
export const LONGEST_QUERY = 200;
const CONTEXT_LENGTH = 48;

const NUMBER = /^(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?$/;

/** The reader shows JSON strings decoded, so a character also matches its JSON escape. */
function characterPattern(character: string): string {
  if (character === '\\') return '\\\\{1,2}';
  if (character === '"' || character === '/') return `\\\\?${character}`;
  if (character <= '~') return character.replace(/[$()*+.?[\]^{|}]/, '\\$&');
  const escapes = [...new Set([character.toLowerCase(), character.toUpperCase()])].map((cased) =>
    cased.replace(/[^]/g, (unit) => `\\\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
  return `(?:${character}|${escapes.join('|')})`;
}

function textPattern(query: string): string {
  return query
    .split(/\s+/)
    .map((word) => [...word].map(characterPattern).join(''))
    .join('(?:\\s|\\\\[nrt]){1,200}');
}

function numberPattern(query: string): string {
  const [whole = '', fraction = ''] = query.replaceAll(',', '').split('.');
  const decimals = fraction.replace(/0+$/, '');
  const digits = whole.replace(/\B(?=(?:\d{3})+$)/g, ',?');
  // Three digits after a comma are the end of a longer number.
  const opening = whole.length === 3 ? '(?<!\\d[.,])' : '(?<!\\d\\.)';
  return `${opening}${digits}${decimals ? `\\.${decimals}0*` : '(?:\\.0+)?'}(?!\\.\\d|,\\d{3}\\b)`;
}

export function searchPattern(query: string, mode: FindMode): RegExp {
  const text = query.trim();
  if (mode === 'text') return new RegExp(textPattern(text), 'gi');
  const opening = /^\w/.test(text) ? '(?<=^|\\W|\\\\[nrt]|\\[[\\d;]{1,12}m)' : '';
  const closing = /\w$/.test(text) ? '(?!\\w)' : '';
  const body = NUMBER.test(text) ? numberPattern(text) : textPattern(text);
  return new RegExp(opening + body + closing, 'gi');
}

/** Letters and digits that every hit holds, however it is escaped, for the database to sift by. */
export function requiredText(query: string, mode: FindMode): string {
  if (mode === 'value' && NUMBER.test(query.trim())) return '';
  const words = query.match(/[a-z0-9]+/gi) ?? [];
  return words.reduce((longest, word) => (word.length > longest.length ? word : longest), '');
}

function context(text: string, from: number, to: number): string {
  return stripTerminalCodes(text.slice(Math.max(0, from), to))
    .replace(/^\p{Cs}|\p{Cs}$/gu, '')
    .replace(/\s+/g, ' ');
}

/**
 * Adds a step's hits to `found`. In `value` mode only the first hit in each part is listed, since
 * what matters is which parts use the value.
 */
export function findInStep(found: FindResult, step: Step, pattern: RegExp, mode: FindMode): void {
  const totalBefore = found.total;
  step.parts.forEach((part, index) => {
    const place = { step: step.number, part: index };
    const producerAt = producersOf(step, part);
    const text = partText(part);
    if (part.type === 'tool_call' && part.name.search(pattern) >= 0 && found.total++ < HIT_LIMIT) {
      const after = `(${context(text, 0, CONTEXT_LENGTH)}`;
      found.hits.push({
        ...place,
        producer: producerAt(0),
        start: 0,
        end: 0,
        before: '',
        match: part.name,
        after,
      });
    }
    let [counted, start] = [0, 0];
    for (const { 0: match, index: at } of text.matchAll(pattern)) {
      if (found.total++ < HIT_LIMIT) {
        start += countPoints(text.slice(counted, at));
        counted = at;
        found.hits.push({
          ...place,
          producer: producerAt(at),
          start,
          end: start + countPoints(match),
          before: context(text, at - CONTEXT_LENGTH / 2, at),
          match,
          after: context(text, at + match.length, at + match.length + 2 * CONTEXT_LENGTH),
        });
      }
      if (mode === 'value') break;
    }
  });
  if (found.total > totalBefore) found.steps.push(step.number);
}
