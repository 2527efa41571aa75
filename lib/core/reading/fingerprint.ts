import { canonicalJson } from '../json';
import type { Step } from '../trace/step';

/** A short stand-in for a long text: its length and two independent 32-bit hashes. */
export function fingerprint(text: string): string {
  let [first, second] = [0x811c9dc5, 0];
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    first = Math.imul(first ^ unit, 0x01000193);
    second = (Math.imul(second, 31) + unit) | 0;
  }
  return `${text.length}:${first}:${second}`;
}

/** Arguments without the spacing and key order that a model varies freely. */
function canonicalArguments(text: string): string {
  // Parsing would round long numeric ids into one another.
  if (/\d{16}/.test(text)) return text.trim();
  try {
    return canonicalJson(JSON.parse(text));
  } catch {
    return text.trim();
  }
}

/** The tools that a step calls and what it passes them, or nothing when it calls none. */
export function callsOf(step: Step): { names: string; input: string } | undefined {
  const calls = step.parts.filter((part) => part.type === 'tool_call');
  if (calls.length === 0) return undefined;
  return {
    names: calls.map((call) => call.name).join(' '),
    input: calls.map((call) => canonicalArguments(call.arguments)).join('\n'),
  };
}
