import type { Evidence } from '@/lib/core/labels/finding';
import { countPoints, indexOfPoint } from '@/lib/core/reading/code-points';
import type { Step } from '@/lib/core/trace/step';
import { partText } from '@/lib/core/trace/text';

const MOST_QUOTED = 240;

/** One part of one step. */
export type Place = { step: number; part: number; text: string };

/** Cuts a quote from a part's own text, so that it always matches the trace. */
function quoteSpan(place: Place, from: number, to: number): Evidence {
  const span = place.text.slice(from, Math.min(to, from + 2 * MOST_QUOTED));
  const quote = span.slice(0, indexOfPoint(span, MOST_QUOTED)).trimEnd();
  const start = countPoints(place.text.slice(0, from));
  return { quote, step: place.step, part: place.part, start, end: start + countPoints(quote) };
}

/** Quotes `wanted` where the part holds it, and otherwise the part's opening. */
export function quoteFrom(place: Place, wanted = ''): Evidence {
  const at = wanted ? place.text.indexOf(wanted) : -1;
  if (at >= 0) return quoteSpan(place, at, at + wanted.length);
  return quoteSpan(place, Math.max(0, place.text.search(/\S/)), Infinity);
}

/** The sentence or line around an index. */
export function quoteSentence(place: Place, index: number): Evidence {
  const before = place.text.slice(Math.max(0, index - MOST_QUOTED / 2), index);
  const lead = before.split(/[.!?]\s+|\n\s*/).at(-1) ?? '';
  const whole = lead.replace(/^[\udc00-\udfff]/, '');
  const end = place.text.slice(index, index + 2 * MOST_QUOTED).search(/[.!?](?:\s|$)|\n/);
  return quoteSpan(place, index - whole.length, end < 0 ? Infinity : index + end + 1);
}

export function placesOf(step: Step): Place[] {
  return step.parts.map((part, at) => ({ step: step.number, part: at, text: partText(part) }));
}

const LEAST_VERIFIED = 4;

/** A model's quote with its place, or nothing when the step does not hold those very words. */
export function verifyQuote(step: Step | undefined, claimed: string): Evidence | undefined {
  const wanted = claimed.trim();
  if (!step || wanted.length < LEAST_VERIFIED) return undefined;
  const place = placesOf(step).find(({ text }) => text.includes(wanted));
  if (place) return quoteFrom(place, wanted);
  // A model sees a call as name(arguments), and the name is no part of the text.
  const call = step.parts.findIndex(
    (part) => part.type === 'tool_call' && `${part.name}(${part.arguments})`.includes(wanted),
  );
  const called = placesOf(step)[call];
  return called && quoteFrom(called);
}
