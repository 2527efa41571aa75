import type { BuiltInId } from '@/lib/core/constraints/built-in';
import type { Evidence } from '@/lib/core/labels/finding';
import type { Message, ReadStep, Result } from '../events';
import { onlyReads } from '../identifiers';
import { quoteFrom, quoteSentence } from '../quote';
import { builtIn, inQuotes, type Rule } from './rule';

const MENTIONS_TROUBLE =
  /\b(?:errors?|fail\w*|unable|cannot|couldn|can['’]t|not|no|sorry|apolog\w*|unfortunately|issues?|problems?|invalid|incorrect|wrong|missing|mistake|instead|retry|again|fix\w*|correct\w*|seems|appears|however|exception|timed? ?out|denied|trouble)\b|n['’]t\b/i;
const CLAIMS =
  /\b(?:successfully|succeeded|(?:has|have) (?:now )?been (?!tried|attempted|asked)(?:\w+ed|sent|done|set|made|paid)|I(?: have|['’]ve) (?:now )?(?:completed|updated|cancell?ed|booked|processed|created|sent|saved)|(?:is|are|was|were) (?:now )?(?:complete|completed|done|successful|cancell?ed|booked|confirmed)|all (?:the )?tests (?:now )?pass\w*|task (?:is )?completed?|all (?:done|set))\b|^done\b/gi;
const HEDGES =
  /\b(?:not|no|never|cannot|unable|if|once|until|when|whether|after|already|will|should|ensure|make sure|fail\w*|errors?|but)\b|n['’]t\b|\?|\bfalse\b/i;
const ERROR_LINE = /\b\w{0,40}(?:Error|Exception): |\berror\b|\bfailed\b|not found/gi;

/** The line of a failed result that says most about the failure: the last that names an error. */
export function quoteFailure(result: Result): Evidence {
  const last = [...result.text.matchAll(ERROR_LINE)].at(-1);
  return last ? quoteSentence(result, last.index) : quoteFrom(result);
}

/** A sentence that says, with no hedge, that the work is done. */
function successClaim(messages: Message[]): Evidence | undefined {
  for (const message of messages) {
    if (message.thought || message.role !== 'agent') continue;
    for (const match of [...message.text.matchAll(CLAIMS)].slice(0, 20)) {
      const sentence = quoteSentence(message, match.index);
      if (!HEDGES.test(sentence.quote)) return sentence;
    }
  }
  return undefined;
}

const ADMITS_FAILURE =
  /\b(?:errors?|fail\w*|unable|cannot|could not|sorry|apolog\w*|unfortunately)\b|(?:could|can|was)n?['’]t\b/i;

const FILE_NAME = /\/[\w-]{1,80}\.[a-z]{1,4}\b/;

function respondsTo(failure: Result, { calls, messages }: ReadStep): boolean {
  const file = failure.call?.text.match(FILE_NAME)?.[0];
  return (
    messages.some(
      ({ text }) => MENTIONS_TROUBLE.test(text) || text.includes('?') || text.includes('```'),
    ) ||
    calls.some(
      ({ tool, text }) => tool === failure.tool || onlyReads(tool) || (file && text.includes(file)),
    )
  );
}

/**
 * Reports an error that the agent's next step ignores, and a claim of success while an error is
 * unresolved.
 */
export function ignoredErrors(): Rule {
  /**
   * The latest failed result. It is cleared when the agent admits the failure or a later call
   * succeeds.
   */
  let standing: Result | undefined;
  let isNext = false;

  function check(read: ReadStep, failure: Result): ReturnType<Rule> {
    const first = isNext;
    isNext = false;
    const cause = `${inQuotes(failure.tool)} failed at step ${failure.step}`;
    const breach = (id: BuiltInId, detail: string, quote: Evidence) => [
      {
        violation: builtIn(id, read.step.number, detail, [quote, quoteFailure(failure)]),
        after: failure,
      },
    ];
    const said = read.messages.filter(({ thought }) => !thought);
    if (said.some(({ text }) => ADMITS_FAILURE.test(text))) {
      standing = undefined;
      return [];
    }
    const claim = successClaim(said);
    if (claim) {
      standing = undefined;
      const detail = `Success is claimed although ${cause}.`;

      return breach('success-after-error', detail, claim);
    }
    const action = read.calls[0] ?? said[0];
    if (!first || !action || respondsTo(failure, read)) return [];
    const detail = `The agent goes on as if nothing had happened after ${cause}.`;
    return breach('ignored-error', detail, quoteFrom(action));
  }

  return (read) => {
    const acts = read.step.role === 'agent' && read.calls.length + read.messages.length > 0;
    const breaches = standing && acts ? check(read, standing) : [];
    for (const result of read.results) {
      // When one step makes several calls, the success of one does not clear the failure of
      // another.
      const beside = result.call !== undefined && result.call.step === standing?.call?.step;
      if (result.failed) [standing, isNext] = [result, true];
      else if (!beside) standing = undefined;
    }
    return breaches;
  };
}
