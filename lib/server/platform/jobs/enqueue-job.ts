import { json, type Db, type Row } from '../db';

export const JOB_CHANNEL = 'faultline_jobs';

export interface NewJob {
  kind: string;
  projectId?: number | null;
  userId?: string | null;
  input: object;
  /** The caller will pass it to `runJobNow`, so workers leave it alone for a while. */
  runHere?: boolean;
}

/** The row is the whole record of the job, so it commits or rolls back with the caller's change. */
export async function enqueueJob(db: Db, { runHere, input, ...job }: NewJob): Promise<Row.Job> {
  const row = await db.job.create({
    data: { ...job, input: json(input), heartbeatAt: runHere ? new Date() : null },
  });
  await db.$executeRaw`SELECT pg_notify(${JOB_CHANNEL}, '')`;
  return row;
}
