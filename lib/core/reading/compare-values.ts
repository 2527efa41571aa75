import { groupBy } from '../group-by';
import { canonicalJson, isObject } from '../json';

/** One field of an expected value beside the actual one. A side that lacks it is undefined. */
export interface Field {
  /** Such as `payments[1].amount`. It is empty for the value as a whole. */
  path: string;
  expected: unknown;
  actual: unknown;
  differs: boolean;
}

function isCall(value: unknown): value is { name: string; arguments: unknown } {
  return (
    isObject(value) &&
    typeof value.name === 'string' &&
    Object.keys(value).sort().join() === 'arguments,name'
  );
}

/**
 * Lists of one length are compared place by place. Otherwise the items that both hold are set aside
 * first, so that one missing item does not make all those after it differ.
 */
function pairItems(expected: unknown[], actual: unknown[]): [unknown, unknown][] {
  if (expected.length === actual.length) return expected.map((item, at) => [item, actual[at]]);
  const unmatched = groupBy([...actual.keys()], (at) => canonicalJson(actual[at]));
  const matches = expected.map((item) => unmatched.get(canonicalJson(item))?.shift());
  const rest = [...unmatched.values()].flat().sort((a, b) => a - b);
  const pairs = expected.map((item, at): [unknown, unknown] => [
    item,
    actual[matches[at] ?? rest.shift() ?? -1],
  ]);
  return [...pairs, ...rest.map((at): [unknown, unknown] => [undefined, actual[at]])];
}

function compareAt(path: string, expected: unknown, actual: unknown): Field[] {
  let inner: Field[] = [];
  if (isObject(expected) && isObject(actual)) {
    const [wanted, got] = [new Map(Object.entries(expected)), new Map(Object.entries(actual))];
    inner = [...new Set([...wanted.keys(), ...got.keys()])].flatMap((key) =>
      compareAt(path ? `${path}.${key}` : key, wanted.get(key), got.get(key)),
    );
  } else if (Array.isArray(expected) && Array.isArray(actual)) {
    inner = pairItems(expected, actual).flatMap((pair, at) => compareAt(`${path}[${at}]`, ...pair));
  }
  if (inner.length > 0) return inner;
  return [{ path, expected, actual, differs: canonicalJson(expected) !== canonicalJson(actual) }];
}

/** Every field of two JSON values, side by side. Two calls of one tool give their arguments. */
export function compareValues(expected: unknown, actual: unknown): Field[] {
  if (expected === undefined && actual === undefined) return [];
  return isCall(expected) && isCall(actual) && expected.name === actual.name
    ? compareAt('', expected.arguments, actual.arguments)
    : compareAt('', expected, actual);
}

/** JSON without the marks that only a program needs. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  return isObject(value) ? `{${inlineFields(value)}}` : JSON.stringify(value);
}

function inlineFields(record: Record<string, unknown>): string {
  return Object.entries(record)
    .map(([key, item]) => `${key}: ${inline(item)}`)
    .join(', ');
}

/** One field, or one item of a list, a line. */
function inLines(value: unknown): string {
  const plain = (item: unknown) => (typeof item === 'string' && item.trim() ? item : inline(item));
  if (Array.isArray(value) && value.length > 0) return value.map(plain).join('\n');
  const fields = isObject(value) ? Object.entries(value) : [];
  if (fields.length === 0) return inline(value);
  return fields
    .map(([key, item]) => `${key}: ${Array.isArray(item) ? inLines(item) : plain(item)}`)
    .join('\n');
}

function valueText(value: unknown): string {
  if (typeof value === 'string' && value.trim()) return value;
  if (!isCall(value)) return inLines(value);
  const { name, arguments: given } = value;
  return `${name}(${isObject(given) ? inlineFields(given) : inline(given)})`;
}

/** Both sides of a field as text. Values that differ never read alike, as 1 and "1" would. */
export function fieldTexts({ expected, actual, differs }: Field): (string | null)[] {
  const sides = [expected, actual];
  const texts = sides.map((value) => (value === undefined ? null : valueText(value)));
  const alike = differs && texts[0]?.trim() === texts[1]?.trim();
  return alike ? sides.map((value) => JSON.stringify(value)) : texts;
}
