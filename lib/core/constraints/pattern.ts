import { RE2JS } from 're2js';
import { errorMessage } from '../errors';

/** RE2 takes time in proportion to the text times the program, so both are limited. */
const MOST_INSTRUCTIONS = 2000;
const MOST_PATTERN_LENGTH = 1000;
export const MOST_MATCHED_LENGTH = 20_000;

export function compilePattern(pattern: string): RE2JS {
  if (pattern.length > MOST_PATTERN_LENGTH) throw new Error('it is too long');
  const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
  if (compiled.programSize() > MOST_INSTRUCTIONS) throw new Error('it repeats too much');
  return compiled;
}

export function patternProblem(pattern: string): string | undefined {
  try {
    compilePattern(pattern);
    return undefined;
  } catch (error) {
    const cause = errorMessage(error).replace('error parsing regexp: ', '');
    return `The pattern cannot be used: ${cause}. Patterns are RE2, with no look-around or back-reference`;
  }
}
