import type { Step } from '@/lib/core/trace/step';

const ROLE_COLOURS = { system: 'faint', user: 'actor-3', tool: 'actor-2' };
const AGENT_COLOURS = ['actor-1', 'actor-4', 'actor-5', 'actor-6', 'actor-8', 'actor-7'];

/** CSS colours by actor. Users and tools look alike in every run; agents take turns. */
export function actorColours(steps: Iterable<Pick<Step, 'actor' | 'role'>>): Map<string, string> {
  const colours = new Map<string, string>();
  let agents = 0;
  for (const { actor, role } of steps) {
    if (colours.has(actor)) continue;
    const name =
      role === 'agent' ? AGENT_COLOURS[agents++ % AGENT_COLOURS.length] : ROLE_COLOURS[role];
    colours.set(actor, `var(--color-${name})`);
  }
  return colours;
}
