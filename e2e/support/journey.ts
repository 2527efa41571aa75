import { expect } from '@playwright/test';
import { faultline } from '@/test/support/processes';

export const MARKER = 'zq-planted-marker';
export const TASKS = ['Book the ferry', 'Refund the boots', 'Count the invoices'];

export const traces = TASKS.map((task) => ({
  name: `${task}.json`,
  mimeType: 'application/json',
  buffer: Buffer.from(
    JSON.stringify(
      [task, 'Which one?', 'The first.', 'Done, I think.', 'That is wrong.', 'Sorry.'].map(
        (content, index) => ({
          role: index % 2 ? 'assistant' : 'user',
          content,
        }),
      ),
    ),
  ),
}));

/** The keys that mark each task's steps, from the first step. */
export const FIRST = { [TASKS[0]!]: 'jd', [TASKS[1]!]: 'jd', [TASKS[2]!]: 'jcjjc' };
export const SECOND = { [TASKS[0]!]: 'jd', [TASKS[1]!]: 'jjjd', [TASKS[2]!]: 'jd' };

/** The release that ends the journey holds the agreed label and the two rulings. */
export async function expectFinalLabels(archive: string) {
  const { stdout } = await faultline(['convert', archive]);
  const runs = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(Object.fromEntries(runs.map((run) => [run.task, run.labels[0].steps]))).toEqual({
    [TASKS[0]!]: [2],
    [TASKS[1]!]: [4],
    [TASKS[2]!]: [2, 4],
  });
  expect(stdout).not.toContain('annotator-1@');
}
