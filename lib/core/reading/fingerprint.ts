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

function sortKeys(_: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Arguments without the spacing and key order that a model varies freely. */
function canonicalArguments(text: string): string {
  // Parsing would round long numeric ids into one another.
  if (/\d{16}/.test(text)) return text.trim();
  try {
    return JSON.stringify(JSON.parse(text), sortKeys);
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
