import { expect } from 'vitest';
import type { Run } from '@/lib/core/trace/run';
import type { Part } from '@/lib/core/trace/step';
import { stepText } from '@/lib/core/trace/text';
import { loadFiles } from './load-files';

function partLine(part: Part): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'thought') return `(${part.text})`;
  if (part.type === 'image') return part.digest ? '[image]' : `[image ${part.ref}]`;
  return part.type === 'tool_call' ? `call ${part.name}` : `${part.name} gave ${part.text}`;
}

/** A line for each step: `^parent role/actor: parts`, with `!` after the actor of an error. */
export function outline(run: Run | undefined): string[] {
  return (run?.steps ?? []).map(({ parent, role, actor, error, parts }) => {
    const who = `${parent ? `^${parent} ` : ''}${role}/${actor}${error ? '!' : ''}`;
    return `${who}: ${parts.map(partLine).join(' | ')}`;
  });
}

/** The one run that the files hold, which must be read without any complaint. */
export async function onlyRun(files: Record<string, unknown>): Promise<Run> {
  const { runs, rejected, warnings } = await loadFiles(files);
  expect([...rejected, ...warnings]).toEqual([]);
  expect(runs).toHaveLength(1);
  return runs[0]!;
}

/** Each step as "actor: text", with "!" after the actor of an error. */
export function transcript(run: Run): string[] {
  return run.steps.map((step) => `${step.actor}${step.error ? '!' : ''}: ${stepText(step)}`);
}
