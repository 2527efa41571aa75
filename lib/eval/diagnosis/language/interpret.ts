import type { Constraint, Trigger } from '@/lib/core/constraints/language';
import type { Evidence } from '@/lib/core/labels/finding';
import type { RunEvent } from '../events';
import { quoteFrom } from '../quote';
import { violationOf, type Breach, type Rule } from '../rules/rule';
import { evaluateCheck } from './checks';
import { History, namesTool } from './history';
import type { Found, Scope } from './values';

const MOST_QUOTES = 4;

function triggers(when: Trigger, event: RunEvent): boolean {
  if ('call' in when) return event.kind === 'call' && namesTool(when.call, event.tool);
  if ('result' in when) return event.kind === 'result' && namesTool(when.result, event.tool);
  return event.kind === 'message' && !event.thought && event.role === when.message;
}

function quotesFor(event: RunEvent, evidence: Found[]): Evidence[] {
  const own = evidence.find(({ place }) => place === event);
  const others = evidence.flatMap(({ place, value }) =>
    place && place !== event ? [{ place, value }] : [],
  );
  return [
    quoteFrom(event, String(own?.value ?? '')),
    ...others.slice(0, MOST_QUOTES - 1).map(({ place, value }) => {
      // A short value such as `false` may occur several times. Quote the opening of the part then,
      // rather than point at the wrong occurrence.
      const text = String(value);
      const isUnique = place.text.indexOf(text) === place.text.lastIndexOf(text);
      return quoteFrom(place, isUnique ? text : '');
    }),
  ];
}

/** Told of each step at which a check in natural language applies. */
export type OnQuestion = (constraint: Constraint, step: number) => void;

/** A set of written constraints as one rule. */
export function interpret(constraints: Constraint[], task: string, onQuestion?: OnQuestion): Rule {
  const history = new History(constraints, task);

  function apply(constraint: Constraint, scope: Scope): Breach[] {
    const { event, call } = scope;
    if (!triggers(constraint.when, event)) return [];
    if (constraint.if && !evaluateCheck(constraint.if, scope)?.holds) return [];
    if (constraint.judge) onQuestion?.(constraint, event.step);
    const outcome = constraint.require && evaluateCheck(constraint.require, scope);
    if (!outcome || outcome.holds) return [];
    const quotes = quotesFor(event, outcome.evidence);
    const violation = violationOf(constraint, event.step, outcome.detail, quotes);
    return [{ violation, call: event === call ? call : undefined }];
  }

  return (read) =>
    read.events.flatMap((event) => {
      const call = event.kind === 'call' ? event : event.kind === 'result' ? event.call : undefined;
      const breaches = constraints.flatMap((one) => apply(one, { event, call, read, history }));
      history.add(event);
      return breaches;
    });
}
