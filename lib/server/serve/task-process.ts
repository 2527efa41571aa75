// The entry of the processes in which the web process has its tasks run. It is not a command.
import { POOL_SIZES } from '../platform/database/connection-budget';
import { configurePool, db } from '../platform/db';
import { lowerOwnPriority } from '../platform/jobs/give-way';
import { taskLimits } from '../platform/tasks/task-pool';
// Loading a module defines its tasks.
import './all-operations';
import '../diagnosis/mcp';

export { answerTask as default } from '../platform/tasks/define-task';

lowerOwnPriority();
// Our priority does not reach Postgres, so a query gets one core there, and no longer than its task.
configurePool({
  size: POOL_SIZES.task,
  settings: `SET max_parallel_workers_per_gather = 0;
    SET statement_timeout = '${taskLimits().seconds + 1}s'`,
});
// Ctrl-C reaches every process of the terminal. The web process finishes its requests, then ends us.
for (const name of ['SIGINT', 'SIGHUP']) process.on(name, () => undefined);
process.on('disconnect', () => process.exit(0));
if (!process.connected) process.exit(0);
// The first query compiles Prisma's engine, which the first task need not wait for.
await db().$queryRaw`SELECT 1`.catch(() => undefined);
