import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { isTooDeep } from '@/lib/core/json';
import { LIMITS } from '../limits';
import { isRounded, nullNonNumbers, quoteLongNumbers } from '../shared/values';

/** `fault` is a message for the user. `isCut` means that the text ends in the middle of a value. */
export type Fault = { fault: string; isCut?: boolean };

const TOO_DEEP = { fault: `The JSON is nested more than ${LIMITS.jsonDepth} levels deep.` };

function faultAt(text: string, start: number, { error, offset, length }: ParseError): Fault {
  const at = start + offset;
  const lines = text.slice(0, at).split('\n');
  const line = text.trim().includes('\n') ? `line ${lines.length}, ` : '';
  const column = (lines.at(-1)?.length ?? 0) + 1;
  const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, ' $&');
  const reachesEnd = at + length >= text.trimEnd().length;
  const isCut = reachesEnd && /^\s*[[{]/.test(text.slice(start)) && !/[\]}]/.test(text.charAt(at));
  const what = isCut ? 'The JSON is cut off or unclosed. It fails' : 'The JSON is invalid';
  return { fault: `${what} at ${line}column ${column}: ${cause.toLowerCase()}.`, isCut };
}

function parseStrictly(text: string): { values: unknown[] } | Fault | undefined {
  try {
    const value: unknown = JSON.parse(text);
    let rounded = false;
    if (isTooDeep(value, (number) => (rounded ||= isRounded(number)))) return TOO_DEEP;
    return { values: [rounded ? JSON.parse(quoteLongNumbers(text)) : value] };
  } catch {
    return undefined;
  }
}

/** Many times slower than `JSON.parse`, but it allows trailing commas and says where a fault is. */
function parseLeniently(text: string, allowSeveral: boolean): { values: unknown[] } | Fault {
  const options = { allowTrailingComma: true, disallowComments: true };
  const values: unknown[] = [];
  for (let start = 0; ;) {
    const errors: ParseError[] = [];
    values.push(parse(text.slice(start), errors, options));
    const [first] = errors;
    if (isTooDeep(values.at(-1))) return TOO_DEEP;
    if (!first) return { values };
    const hasNext = allowSeveral && printParseErrorCode(first.error) === 'EndOfFileExpected';
    if (!hasNext) return faultAt(text, start, first);
    start += first.offset;
  }
}

/** The values of a text that may hold several JSON documents, one after another. */
export function parseDocuments(text: string, allowSeveral = true): { values: unknown[] } | Fault {
  const clean = parseStrictly(text);
  if (clean) return clean;
  try {
    const mended = nullNonNumbers(text);
    return parseStrictly(mended) ?? parseLeniently(quoteLongNumbers(mended), allowSeveral);
  } catch {
    // The stack ran out, on deep nesting or on a string with millions of escapes.
    return { fault: 'The JSON is invalid.' };
  }
}

export function parseJson(text: string): { value: unknown } | Fault {
  const parsed = parseDocuments(text, false);
  return 'values' in parsed ? { value: parsed.values[0] } : parsed;
}
