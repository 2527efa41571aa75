/** A text that more tasks than this share is boilerplate, such as "Do the task in task.md". */
export const MOST_IDS_OF_A_TASK = 5;

/** Sources name one task differently, so ids that share a text are joined under the least of them. */
export function joinTasks(idsOfText: Iterable<string[]>): (taskId: string) => string {
  const joinedTo = new Map<string, string>();
  const root = (taskId: string): string => {
    const next = joinedTo.get(taskId);
    return next === undefined ? taskId : root(next);
  };
  for (const ids of idsOfText) {
    if (ids.length > MOST_IDS_OF_A_TASK) continue;
    const [least = '', ...others] = [...new Set(ids.map(root))].sort();
    for (const other of others) joinedTo.set(other, least);
  }
  return root;
}
