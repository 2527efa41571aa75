import { schemaBreach } from '@/lib/core/constraints/json-schema';
import type { CallFilter, Check, Pair } from '@/lib/core/constraints/language';
import { compilePattern, MOST_MATCHED_LENGTH } from '@/lib/core/constraints/pattern';
import { plural } from '@/lib/core/format';
import { inQuotes } from '../rules/rule';
import { namesTool } from './history';
import { evaluateValue, pairUp, toNumber, type Found, type Scope } from './values';

/** What a check found, said in a sentence whether or not it holds. */
export type Outcome = { holds: boolean; detail: string; evidence: Found[] };

/** Undefined when the run so far lacks what the check needs. That is never a violation. */
type Decided = Outcome | undefined;

const patterns = new WeakMap<Check, ReturnType<typeof compilePattern>>();

function shown({ value }: Found): string {
  return typeof value === 'string' ? inQuotes(value) : String(value);
}

/** Holds when every item passes. `verbs` say how an item passes and how it fails. */
function every(
  items: Found[][],
  passes: (item: Found[]) => boolean,
  verbs: [string, string],
): Decided {
  const failing = items.find((item) => !passes(item));
  const [subject, object] = failing ?? items[0] ?? [];
  if (!subject) return undefined;
  const detail = [shown(subject), verbs[failing ? 1 : 0], ...(object ? [shown(object)] : [])];
  return { holds: !failing, detail: `${detail.join(' ')}.`, evidence: failing ?? items[0] ?? [] };
}

function sides([left, right]: Pair, scope: Scope): [Found[], Found[]] {
  return [evaluateValue(left, scope), evaluateValue(right, scope)];
}

function equals(pair: Pair, scope: Scope, wanted: boolean): Decided {
  const [left, right] = sides(pair, scope);
  const pairs = pairUp(left, right);
  if (left.length && right.length && !pairs.length) {
    const detail = `One list has ${left.length} items and the other ${right.length}.`;
    return { holds: !wanted, detail, evidence: [] };
  }
  const passes = ([a, b]: Found[]) => (String(a?.value) === String(b?.value)) === wanted;
  return every(pairs, passes, wanted ? ['equals', 'is not'] : ['is not', 'equals']);
}

function compares(pair: Pair, scope: Scope, sign: 1 | -1, verbs: [string, string]): Decided {
  const pairs = pairUp(...sides(pair, scope));
  if (pairs.flat().some((found) => Number.isNaN(toNumber(found)))) return undefined;
  return every(pairs, ([a, b]) => !a || !b || sign * (toNumber(a) - toNumber(b)) >= 0, verbs);
}

function oneOf(pair: Pair, scope: Scope): Decided {
  const [items, allowed] = sides(pair, scope);
  if (allowed.length === 0) return undefined;
  const texts = new Set(allowed.map(({ value }) => String(value)));
  const list = `${allowed.slice(0, 4).map(shown).join(', ')}${allowed.length > 4 ? ' and others' : ''}`;
  const outcome = each(items, (text) => texts.has(text), [
    `is among ${list}`,
    `is not among ${list}`,
  ]);
  return outcome && { ...outcome, evidence: [...outcome.evidence, ...allowed.slice(0, 1)] };
}

function each(items: Found[], passes: (text: string) => boolean, verbs: [string, string]): Decided {
  return every(
    items.map((item) => [item]),
    ([item]) => passes(String(item?.value)),
    verbs,
  );
}

function counted(
  filter: CallFilter,
  scope: Scope,
  own: number,
  holds: (count: number) => boolean,
): Outcome {
  const { count, first } = scope.history.calls(filter, scope.call);
  const tools = filter.tool?.join(' or ') ?? 'any tool';
  const same = filter.same?.length ? ` with the same ${filter.same.join(' and ')}` : '';
  const calls = count ? plural(count, 'earlier call') : 'No earlier call';
  return {
    holds: holds(count + own),
    detail: `${calls} to ${tools}${same} went through.`,
    evidence: first ? [{ value: '', place: first }] : [],
  };
}

function combine(checks: Check[], scope: Scope, settles: boolean): Decided {
  const outcomes = checks.map((check) => evaluateCheck(check, scope));
  const settling = outcomes.find((outcome) => outcome?.holds === settles);
  const known = outcomes.filter((outcome) => outcome !== undefined);
  if (settling || known.length < outcomes.length) return settling;
  const detail = known.map((outcome) => outcome.detail).join(' ');
  return { holds: !settles, detail, evidence: known.flatMap((outcome) => outcome.evidence) };
}

export function evaluateCheck(check: Check, scope: Scope): Decided {
  if ('all' in check) return combine(check.all, scope, false);
  if ('any' in check) return combine(check.any, scope, true);
  if ('not' in check) {
    const outcome = evaluateCheck(check.not, scope);
    return outcome && { ...outcome, holds: !outcome.holds };
  }
  if ('calledBefore' in check) return counted(check.calledBefore, scope, 0, (count) => count > 0);
  if ('count' in check) {
    const { event } = scope;
    const own = event.kind === 'call' && namesTool(check.count.tool, event.tool) ? 1 : 0;
    return counted(check.count, scope, own, (count) => count <= check.count.atMost);
  }
  if ('equals' in check) return equals(check.equals, scope, true);
  if ('differs' in check) return equals(check.differs, scope, false);
  if ('oneOf' in check) return oneOf(check.oneOf, scope);
  if ('atLeast' in check) return compares(check.atLeast, scope, 1, ['is at least', 'is less than']);
  if ('atMost' in check) return compares(check.atMost, scope, -1, ['is at most', 'is more than']);
  if ('known' in check) {
    const present = each(evaluateValue(check.known, scope), () => true, ['is present', '']);
    return (
      present ?? { holds: false, detail: 'The run so far does not give the value.', evidence: [] }
    );
  }
  if ('appears' in check) {
    const where = {
      results: 'an earlier result',
      user: 'what the user said',
      anywhere: 'the run so far',
    }[check.in];
    const words = scope.history.words[check.in];
    const items = evaluateValue(check.appears, scope);
    return each(items, (text) => words.holds(text), [`is in ${where}`, `is not in ${where}`]);
  }
  if ('matches' in check) {
    const items = evaluateValue(check.matches, scope);
    const length = items.reduce((sum, { value }) => sum + String(value).length, 0);
    if (length > MOST_MATCHED_LENGTH) return undefined;
    const pattern = patterns.get(check) ?? compilePattern(check.pattern);
    patterns.set(check, pattern);
    return each(items, (text) => pattern.test(text), [
      'matches the pattern',
      'does not match the pattern',
    ]);
  }
  const { event } = scope;
  if (event.kind === 'message' || event.data === undefined) return undefined;
  const cause = schemaBreach(check.schema, event.data);
  if (cause === undefined) return undefined;
  return { holds: cause === null, detail: cause ?? 'It fits the schema.', evidence: [] };
}
