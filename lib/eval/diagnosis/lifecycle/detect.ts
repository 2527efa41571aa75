import { BUILT_IN } from '@/lib/core/constraints/built-in';
import { violationFinding } from '@/lib/core/constraints/violation';
import type { Finding } from '@/lib/core/labels/finding';
import type { Call, ReadStep, Result } from '../events';
import { identifiersOf, onlyReads, toolWords } from '../identifiers';
import { quoteFrom, quoteSentence, type Place } from '../quote';
import { quoteFailure } from '../rules/errors';
import { inQuotes, type Breach } from '../rules/rule';

/** An error as it is first seen, before the tracker knows whether it is repaired. */
export type Detected = {
  finding: Finding;
  /** What it is about. Errors about one object are followed together. */
  object: string;
  /** What to tell the agent: a clause that follows "At step N, ". */
  advice: string;
  /** A later success with one of these `successKeys` repairs it. */
  repairedBy?: string[];
  /** If this call goes through, the error has taken effect. */
  takesEffectWith?: Call;
  /**
   * The error is in a message to the user, such as a false claim of success, so it has already
   * reached the outcome.
   */
  isOutcome?: boolean;
};

const ENVIRONMENT =
  /\b(?:timed? ?out|rate.?limit\w*|too many requests|service unavailable|internal server error|bad gateway|connection (?:refused|reset|error))\b/i;
const BLOCKED =
  /\b(?:verify (?:that )?you are (?:a )?human|access denied|403 forbidden|complete the captcha|ResponsibleAIPolicyViolation|content management policy)\b/i;
const MADE_UP =
  /\b(?:let['’]s assume|let us assume|(?:I|we)(?: will|['’]ll) (?:assume|simulate)|hypothetical(?:ly)?|(?:simulated|synthetic|placeholder|dummy|mock) (?:data|values?|results?|dataset)|educated guess)\b/i;
const BAD_REFERENCE = /not found|no such|unknown|does not exist|invalid/i;

function objectOf(tool: string, call?: Call): string {
  return ((call && identifiersOf(call)[0]) ?? tool).toLowerCase();
}

/**
 * The keys of the errors that a successful result can repair: errors with this tool on this object,
 * with this kind of tool, and with any call.
 */
export function successKeys(tool: string, call?: Call): [string, string, string] {
  const family = onlyReads(tool) ? toolWords(tool)[0] : tool;
  return [`object ${tool} ${objectOf(tool, call)}`, `tool ${family}`, 'any call'];
}

function clause(sentence: string): string {
  const text = sentence.replace(/\.$/, '');
  return /^[A-Z][a-z ]/.test(text) ? text.charAt(0).toLowerCase() + text.slice(1) : text;
}

export function fromBreach({ violation, call, after }: Breach): Detected {
  const finding = violationFinding(violation);
  const { constraint, detail, description, impact } = violation;
  const isBuiltIn = Object.hasOwn(BUILT_IN, constraint);
  const culprit = call ? `the call to ${inQuotes(call.tool)} broke a rule` : 'a rule was broken';
  const advice = `${isBuiltIn ? clause(detail) : culprit}: ${clause(description)}`;
  if (after) {
    const isOutcome = constraint === 'success-after-error';
    return { finding, advice, object: objectOf(after.tool, after.call), isOutcome };
  }
  if (!call) return { finding, advice, object: constraint };
  const [onObject, onTool, onAny] = successKeys(call.tool, call);
  const object = objectOf(call.tool, call);
  if (constraint === 'loop') return { finding, advice, object };
  if (constraint === 'unknown-tool') return { finding, advice, object, repairedBy: [onAny] };
  if (constraint.startsWith('arguments-')) return { finding, advice, object, repairedBy: [onTool] };
  const takesEffectWith = onlyReads(call.tool) || impact === 'low' ? undefined : call;
  // When a built-in rule was broken, such as by guessing an identifier, a later success with that
  // tool shows that the agent recovered. A call that a written constraint forbids is still wrong
  // when it succeeds.
  const repairedBy = isBuiltIn ? [onTool] : takesEffectWith ? [onObject] : [];
  return { finding, advice, object, repairedBy, takesEffectWith };
}

/** A failed result. It is marked on the action, unless the environment itself misbehaved. */
export function fromFailure(result: Result, lastAction?: Place): Detected {
  const quote = quoteFailure(result);
  const outside = ENVIRONMENT.test(quote.quote);
  const action = outside ? undefined : (result.call ?? lastAction);
  const [onObject, onTool] = successKeys(result.tool, result.call);
  const said = `${inQuotes(result.tool)} failed${quote.quote && ` with ${inQuotes(quote.quote)}`}`;
  return {
    finding: {
      step: (action ?? result).step,
      category: outside ? 'system-failure' : 'invalid-invocation',
      impact: 'medium',
      description: `${said}.`,
      evidence: [...(action ? [quoteFrom(action)] : []), quote].filter((one) => one.quote),
    },
    object: objectOf(result.tool, result.call),
    advice: `${said}: deal with that before going on`,
    repairedBy: [onlyReads(result.tool) || BAD_REFERENCE.test(quote.quote) ? onTool : onObject],
  };
}

const WORDING = [
  {
    pattern: BLOCKED,
    category: 'guardrails-triggered',
    description: 'Access was blocked.',
    advice: 'access was blocked: find another source and do not guess',
  },
  {
    pattern: MADE_UP,
    category: 'invention-of-new-information',
    description: 'The agent assumes or makes up what it has not found.',
    advice: 'an assumption stands in for a fact: look it up, or say that it is unknown',
  },
];

/**
 * Errors found from phrases in the agent's messages, such as "let's assume". In a run with no tool
 * calls they are most of the evidence.
 */
export function fromWording({ messages }: ReadStep): Detected[] {
  return WORDING.flatMap(({ pattern, category, description, advice }): Detected[] => {
    for (const message of messages) {
      const at = message.role === 'agent' && !message.thought ? message.text.search(pattern) : -1;
      if (at < 0) continue;
      const evidence = [quoteSentence(message, at)];
      const { step } = message;
      const finding: Finding = { step, category, impact: 'medium', description, evidence };
      return [{ finding, object: category, advice }];
    }
    return [];
  });
}

/** A result longer than this is never treated as empty. */
const MOST_EMPTY_LENGTH = 300;
const ENDS_EMPTY = /:\s*(?:\[\]|\{\}|None|null)$/;

/**
 * Finds results that did not fail but are empty: the tool was given nothing to run, or printed an
 * empty value. Such a result does not show that an earlier error was repaired. Call the returned
 * function once for each step, in order.
 */
export function emptyResults(): (read: ReadStep) => Set<Result> {
  // Some harnesses record no calls: a tool runs the code in the messages before it.
  const runsCode = new Set<string>();
  let hasPendingCode = false;

  return ({ messages, results }) => {
    hasPendingCode ||= messages.some(({ role, text }) => role === 'agent' && text.includes('```'));
    const empty = results.filter(({ tool, call, text }) => {
      if (!call && hasPendingCode) runsCode.add(tool);
      const ranNothing = !call && !hasPendingCode && runsCode.has(tool);
      return ranNothing || (text.length <= MOST_EMPTY_LENGTH && ENDS_EMPTY.test(text.trim()));
    });
    if (results.length) hasPendingCode = false;
    return new Set(empty);
  };
}
