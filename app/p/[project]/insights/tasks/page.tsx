import type { ReactNode } from 'react';
import { readQuery, type ProjectProps } from '@/app/props';
import { TasksView } from '@/components/insights/tasks-view';
import { listTasks as contract } from '@/lib/core/api/task-insights';
import { listTasks } from '@/lib/server/insights';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Tasks' };

export default async function TasksPage(props: ProjectProps): Promise<ReactNode> {
  const query = await readQuery(contract.input.omit({ limit: true }), props);
  const { project, cursor: _cursor, kind, ...filter } = query;
  return <TasksView {...{ project, filter, kind }} tasks={await load(listTasks, query)} />;
}
