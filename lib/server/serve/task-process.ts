// The entry of the processes in which the web process has its tasks run. It is not a command.
import { POOL_SIZES } from '../platform/database/connection-budget';
import { lowerOwnPriority } from '../platform/priority';

// Loading the rest takes over a second of a processor, so the priority is lowered first.
lowerOwnPriority();
const { configurePool, db } = await import('../platform/db');
const { taskLimits } = await import('../platform/tasks/task-pool');
const { answerTask } = await import('../platform/tasks/define-task');
export default answerTask;
// Loading a module defines its tasks.
await import('./all-operations');
await import('../diagnosis/mcp');

// Our priority does not reach Postgres, so a task gets one core there, and only for its own time.
configurePool({
  size: POOL_SIZES.task,
  oneAtATime: true,
  settings: `SET max_parallel_workers_per_gather = 0;
    SET statement_timeout = '${taskLimits().seconds + 1}s'`,
});
// Ctrl-C reaches every process of the terminal. The web process finishes its requests, then ends us.
for (const name of ['SIGINT', 'SIGHUP']) process.on(name, () => undefined);
process.on('disconnect', () => process.exit(0));
if (!process.connected) process.exit(0);
// The first query compiles Prisma's engine, which the first task need not wait for.
await db().$queryRaw`SELECT 1`.catch(() => undefined);
