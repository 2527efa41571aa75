import type { z } from 'zod';
import { formatCount, plural } from './format';

type Issue = z.core.$ZodIssue;
type Bound = z.core.$ZodIssueTooSmall | z.core.$ZodIssueTooBig;

const MOST_SENTENCES = 5;

/** How zod's own messages start. Any other message was written for people, and is kept. */
const STOCK_MESSAGE = /^(Invalid |Too (small|big)|Unrecognized key)/;

/** Fields whose names, split into words, would not read as what the pages call them. */
const FIELD_NAMES = new Map([
  ['redact', 'masks'],
  ['email', 'e-mail address'],
  ['current', 'current password'],
  ['q', 'search'],
  ['shouldHave', 'account of what should have happened'],
]);

const KINDS = new Map([
  ['string', 'text'],
  ['number', 'a number'],
  ['int', 'a whole number'],
  ['boolean', 'true or false'],
  ['array', 'a list'],
  ['tuple', 'a list'],
  ['object', 'an object with named fields'],
  ['record', 'an object with named fields'],
]);

const SUFFIXES: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };

function ordinal(n: number): string {
  return `${n}${SUFFIXES[new Intl.PluralRules('en', { type: 'ordinal' }).select(n)] ?? 'th'}`;
}

function listOf(values: unknown[], type: 'conjunction' | 'disjunction'): string {
  return new Intl.ListFormat('en-GB', { type }).format(values.map((each) => JSON.stringify(each)));
}

function fieldName(key: string): string {
  return (
    FIELD_NAMES.get(key) ?? key.replace(/(?<=[a-z])[A-Z]/g, (first) => ` ${first.toLowerCase()}`)
  );
}

/** `answer.findings.0` is "the 1st entry in the findings of the answer". */
function placeInWords(path: PropertyKey[]): string {
  const [first, second, index] = path;
  if (first === 'redact' && second === 'texts') {
    return typeof index === 'number'
      ? `the ${ordinal(index + 1)} text to mask`
      : 'the texts to mask';
  }
  const parts = path.map((key) =>
    typeof key === 'number'
      ? `the ${ordinal(key + 1)} entry in`
      : `the ${fieldName(String(key))} of`,
  );
  return parts
    .reverse()
    .join(' ')
    .replace(/ (in|of)$/, '');
}

function boundRule(issue: Bound): string {
  const small = issue.code === 'too_small';
  const limit = Number(small ? issue.minimum : issue.maximum);
  const side = issue.exact ? 'exactly' : small ? 'at least' : 'at most';
  if (issue.origin === 'string' || issue.origin === 'array') {
    if (small && limit === 1 && !issue.exact) return 'cannot be empty';
    const size =
      issue.origin === 'string' ? plural(limit, 'character') : plural(limit, 'entry', 'entries');
    return `must have ${side} ${size}`;
  }
  const strictSide = small ? 'more than' : 'less than';
  return `must be ${issue.inclusive === false ? strictSide : side} ${formatCount(limit)}`;
}

/** What the value has to be. Each starts with "must" or "cannot", which suit singular and plural. */
function rule(issue: Issue): string {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.message.endsWith('received undefined')) return 'must be given';
      return `must be ${KINDS.get(issue.expected) ?? issue.expected}`;
    case 'too_small':
    case 'too_big':
      return boundRule(issue);
    case 'invalid_value':
      return `must be ${listOf(issue.values, 'disjunction')}`;
    case 'unrecognized_keys':
      return `cannot have ${issue.keys.length > 1 ? 'the fields' : 'the field'} ${listOf(issue.keys.slice(0, 10), 'conjunction')}`;
    case 'not_multiple_of':
      return `must be a multiple of ${issue.divisor}`;
    case 'invalid_format':
      return issue.format === 'regex'
        ? `must match the pattern ${issue.pattern}`
        : `must be a valid ${issue.format}`;
    default:
      return 'cannot be read in the form given';
  }
}

/** One problem as a sentence. `place` is empty when the whole input is at fault. */
function describeAt(place: string, issue: Issue): string {
  if (STOCK_MESSAGE.test(issue.message)) {
    return `${(place || 'the input').replace(/^the /, 'The ')} ${rule(issue)}.`;
  }
  const written = issue.message.replace(/(?<![.?])$/, '.');
  return place ? `Check ${place}. ${written}` : written;
}

/** What a schema refused, as sentences for a page, an API reply or the command line. */
export function describeIssues(issues: Issue[]): string {
  const sentences = issues
    .slice(0, MOST_SENTENCES)
    .map((issue) => describeAt(placeInWords(issue.path), issue));
  const more = issues.length - sentences.length;
  if (more > 0) sentences.push(`The input has ${plural(more, 'more problem')}.`);
  return sentences.join(' ');
}

/** A problem in a file. Whoever mends it needs the field's exact path, such as `steps[2].role`. */
export function describeFileIssue(issue: Issue): string {
  const path = issue.path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  const field = path.join('').replace(/^\./, '');
  return describeAt(field ? `the field ${field}` : '', issue);
}
