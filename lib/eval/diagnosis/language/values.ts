import type { Scalar, Value } from '@/lib/core/constraints/language';
import type { Call, ReadStep, RunEvent } from '../events';
import type { Place } from '../quote';
import { MOST_VALUES, scalarsAt, type Entry, type History } from './history';

/** What a check is asked about: the event that triggered it, and the run before it. */
export type Scope = { event: RunEvent; call?: Call; read: ReadStep; history: History };

/** A scalar, and the part of the run that it was read from. */
export type Found = { value: Scalar; place?: Place };

function readAt(place: (Place & { data: unknown }) | undefined, path: string): Found[] {
  // The path "." is the whole of it, which need not be JSON.
  return scalarsAt(place?.data ?? place?.text.trim(), path).map((value) => ({ value, place }));
}

function fieldOf(entry: Entry | undefined, path: string): Found[] {
  if (!entry) return [];
  const own = scalarsAt(entry.data, path).map((value) => ({ value, place: entry.result }));
  return own.length ? own : fieldOf(entry.around, path);
}

export function toNumber({ value }: Found): number {
  return typeof value === 'boolean' || String(value).trim() === '' ? NaN : Number(value);
}

/** Rounded, so that 0.1 + 0.2 equals 0.3. */
function computed(number: number): Found[] {
  return Number.isFinite(number) ? [{ value: Number(number.toFixed(9)) }] : [];
}

/**
 * Pairs two lists by position, or a single item with each item of the other list. Empty when
 * neither is possible.
 */
export function pairUp(left: Found[], right: Found[]): [Found, Found][] {
  if (left.length !== right.length && left.length !== 1 && right.length !== 1) return [];
  return (left.length === 1 ? right : left).flatMap((_, at): [Found, Found][] => {
    const [a, b] = [left[at] ?? left[0], right[at] ?? right[0]];
    return a && b ? [[a, b]] : [];
  });
}

function textOf(which: 'this' | 'last-user' | 'last-agent', scope: Scope): Found[] {
  const { event, read, history } = scope;
  const beside = event.kind === 'call' ? read.messages.find(({ thought }) => !thought) : event;
  const place =
    which === 'this' ? beside : history.lastMessage[which === 'last-user' ? 'user' : 'agent'];
  return place ? [{ value: place.text, place }] : [];
}

export function evaluateValue(value: Value, scope: Scope): Found[] {
  const { event, call, history } = scope;
  if (typeof value !== 'object') return [{ value }];
  if (Array.isArray(value)) return value.map((item) => ({ value: item }));
  if ('arg' in value) return readAt(call, value.arg);
  if ('result' in value) return event.kind === 'result' ? readAt(event, value.result) : [];
  if ('latest' in value) return readAt(history.latestResult(value.from), value.latest);
  if ('text' in value) return textOf(value.text, scope);
  if ('step' in value) return [{ value: scope.read.calls.length }];
  if ('record' in value) {
    const found: Found[] = [];
    for (const key of evaluateValue(value.is, scope)) {
      const fields = fieldOf(history.record(value.record, key.value), value.field);
      // A list with a gap would pair the wrong items, and give the wrong sum.
      if (fields.length === 0 || found.push(...fields) > MOST_VALUES) return [];
    }
    return found;
  }
  if ('length' in value) return [{ value: evaluateValue(value.length, scope).length }];
  if ('sum' in value) {
    const terms = evaluateValue(value.sum, scope).map(toNumber);
    return terms.length ? computed(terms.reduce((sum, term) => sum + term)) : [];
  }
  const [left, right] = value.minus;
  const differences = pairUp(evaluateValue(left, scope), evaluateValue(right, scope)).map(
    ([a, b]) => computed(toNumber(a) - toNumber(b)),
  );
  return differences.every((one) => one.length) ? differences.flat() : [];
}
