import { callsOf, fingerprint } from '@/lib/core/reading/fingerprint';
import type { ReadStep } from '../events';
import { quoteFrom, type Place } from '../quote';
import { builtIn, inQuotes, type Rule } from './rule';

const REPEATS = 3;
/** An action repeated after more steps than this is not counted as part of a loop. */
const MOST_GAP = 12;
/** Shorter messages, such as "Next speaker: WebSurfer", repeat in healthy runs. */
const LEAST_MESSAGE = 60;

type Streak = { first: Place; last: number; count: number; outcome?: string };

function actionOf({ step, messages }: ReadStep): string | undefined {
  const calls = callsOf(step);
  if (calls) return fingerprint(`${calls.names}\n${calls.input}`);
  const text = messages.flatMap((message) => (message.thought ? [] : message.text)).join('\n');
  return step.role === 'agent' && text.length >= LEAST_MESSAGE ? fingerprint(text) : undefined;
}

/** The same call with the same result, or the same message, a third time in close succession. */
export function loops(): Rule {
  const streaks = new Map<string, Streak>();
  const byCall = new WeakMap<Place, Streak>();

  return (read) => {
    const { number } = read.step;
    const [call] = read.calls;
    const place = call ?? read.messages.find(({ thought }) => !thought);
    const action = actionOf(read);
    let streak: Streak | undefined;
    if (action && place) {
      streak = streaks.get(action);
      if (!streak || number - streak.last > MOST_GAP) streak = { first: place, last: 0, count: 0 };
      streak.count++;
      streak.last = number;
      streaks.set(action, streak);
      byCall.set(place, streak);
    }
    for (const result of read.results) {
      const answered = result.call && byCall.get(result.call);
      if (!answered || !result.call) continue;
      const outcome = fingerprint(result.text);
      if (answered.outcome !== outcome)
        Object.assign(answered, { outcome, first: result.call, count: 1 });
    }
    if (!place || streak?.count !== REPEATS) return [];
    const what = call ? `call to ${inQuotes(call.tool)}` : 'message';
    const detail = `The same ${what} comes a third time since step ${streak.first.step}.`;
    const quotes = [quoteFrom(place), quoteFrom(streak.first)];
    return [{ violation: builtIn('loop', number, detail, quotes), call }];
  };
}
