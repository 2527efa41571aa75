import type { StepDraft } from '../format';
import { textOf } from './transcript';

/** What the default prompts of SWE-agent, mini-swe-agent, Terminus and OpenHands put around a task. */
const FRAMES: [before: string, after: string][] = [
  ['<pr_description>\nConsider the following PR description:', '</pr_description>'],
  ['<pr_description>', '</pr_description>'],
  ['<issue_description>', '</issue_description>'],
  ['\nISSUE:\n', '\nINSTRUCTIONS:\n'],
  ['Please solve this issue:', '\nYou can execute bash commands'],
  ['\nTask Description:\n', '\nCurrent terminal state:'],
  ['- NEW TASK DESCRIPTION ---------------------', '--------------------- END OF NEW TASK'],
];

/** The first user message, less the harness's standing instructions. The step keeps them. */
export function statedTask(steps: StepDraft[]): string | undefined {
  const prompt = textOf(steps.find((step) => step.role === 'user'))?.replaceAll('\r\n', '\n') ?? '';
  for (const [before, after] of FRAMES) {
    const start = prompt.indexOf(before);
    const end = start < 0 ? -1 : prompt.indexOf(after, start + before.length);
    if (end >= 0) return prompt.slice(start + before.length, end).trim() || prompt;
  }
  return prompt || undefined;
}
