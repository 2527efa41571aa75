import { createHash } from 'node:crypto';
import { groupBy } from '@/lib/core/group-by';
import { joinTasks, MOST_IDS_OF_A_TASK } from '@/lib/core/trace/join-tasks';
import type { Run } from '@/lib/core/trace/run';

type Named = Pick<Run, 'id' | 'task' | 'taskId'> & { split?: string };

export type Task = {
  /** The run's task. Folds and resamples keep a group together. */
  group: string;
  /**
   * The keys by which the same task is recognised in other data: its id, and its text unless many
   * tasks share that text.
   */
  taskKeys: string[];
};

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

  // Texts are joined only within a split. A release made its splits from all its runs, including
  // withheld ones, and joining across splits here would contradict it.
  const alike = groupBy(
    named.filter(({ text }) => !isBoilerplate(text)),
    ({ run, text }) => `${run.split} ${text}`,
  );
  const root = joinTasks(
    [...alike.values()].map((same) => [...new Set(same.map(({ own }) => own))]),
  );
  return named.map(({ run, own, text }) => ({
    run,
    task: { group: root(own), taskKeys: isBoilerplate(text) ? [own] : [own, text] },
  }));
}
