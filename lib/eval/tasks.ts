import { createHash } from 'node:crypto';
import type { Run } from '@/lib/core/trace/run';

type Named = Pick<Run, 'id' | 'task' | 'taskId'> & { split?: string };

export type Task = {
  /** The run's task. Folds and resamples keep a group together. */
  group: string;
  /** What the task is known by in other data: its id, and its text unless that is boilerplate. */
  taskKeys: string[];
};

/** A text that more tasks than this share is boilerplate, such as "Do the task in task.md". */
const MOST_IDS_OF_A_TASK = 5;

function keysOf({ id, task, taskId }: Named): { own: string; text: string } {
  const words = task.trim().replace(/\s+/g, ' ');
  const text = words ? `text:${createHash('sha256').update(words).digest('hex')}` : `run:${id}`;
  return { own: taskId ? `id:${taskId}` : text, text };
}

/** Sources name one task differently, so runs that share an id or a text are one task. */
export function withTasks<T extends Named>(runs: T[]): { run: T; task: Task }[] {
  const named = runs.map((run) => ({ run, ...keysOf(run) }));
  const idsOfText = new Map<string, Set<string>>();
  for (const { own, text } of named) {
    idsOfText.set(text, (idsOfText.get(text) ?? new Set<string>()).add(own));
  }
  const isBoilerplate = (text: string) => (idsOfText.get(text)?.size ?? 0) > MOST_IDS_OF_A_TASK;

  const joinedTo = new Map<string, string>();
  function root(key: string): string {
    for (let next; (next = joinedTo.get(key));) key = next;
    return key;
  }
  const firstWith = new Map<string, string>();
  for (const { run, own, text } of named.filter(({ text }) => !isBoilerplate(text))) {
    // A release judged what is boilerplate on runs that it may withhold, so its splits stand.
    const place = `${run.split} ${text}`;
    const [least = own, other = own] = [root(own), root(firstWith.get(place) ?? own)].sort();
    if (least !== other) joinedTo.set(other, least);
    firstWith.set(place, own);
  }
  return named.map(({ run, own, text }) => ({
    run,
    task: { group: root(own), taskKeys: isBoilerplate(text) ? [own] : [own, text] },
  }));
}
