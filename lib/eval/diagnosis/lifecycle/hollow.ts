import type { ReadStep, Result } from '../events';

/** A longer result has content, however it ends. */
const MOST_EMPTY_LENGTH = 300;
const ENDS_EMPTY = /:\s*(?:\[\]|\{\}|None|null)$/;

/**
 * Picks out the results that did not fail and yet are no sign that anything works again: the tool
 * was given nothing to run, or printed an empty value. It is given each step once, in order.
 */
export function hollowResults(): (read: ReadStep) => Set<Result> {
  // Some harnesses record no calls: a tool runs the code in the messages before it.
  const runsCode = new Set<string>();
  let codeWaits = false;

  return ({ messages, results }) => {
    codeWaits ||= messages.some(({ role, text }) => role === 'agent' && text.includes('```'));
    const hollow = results.filter(({ tool, call, text }) => {
      if (!call && codeWaits) runsCode.add(tool);
      const isIdle = !call && !codeWaits && runsCode.has(tool);
      return isIdle || (text.length <= MOST_EMPTY_LENGTH && ENDS_EMPTY.test(text.trim()));
    });
    if (results.length) codeWaits = false;
    return new Set(hollow);
  };
}
