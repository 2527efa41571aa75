import { heavyPage } from '@/app/heavy-page';
import { TasksView } from '@/components/insights/tasks-view';
import { listTasks as contract } from '@/lib/core/api/task-insights';
import { listTasks } from '@/lib/server/insights';
import { load } from '@/lib/server/platform/http/load';
import { queryPage } from '../../../../props';

export const metadata = { title: 'Tasks' };

const page = queryPage(contract.input.omit({ limit: true }), async (query) => {
  const { project, cursor: _cursor, kind, ...filter } = query;
  return <TasksView {...{ project, filter, kind }} tasks={await load(listTasks, query)} />;
});

export default heavyPage(page);
