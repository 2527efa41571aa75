import { storeRuns } from '../imports/store-runs';
import { settleRuns } from '../labels/settle-runs';
import { writeAudit } from '../platform/audit';
import type { Project } from '../platform/context';
import type { Db } from '../platform/db';
import { holdProject } from '../platform/project-lock';
import { assembleRun } from './assemble-run';
import { updateLiveRun, type LiveRow } from './live-run';
import { trackers } from './tracker-cache';
import { exposeWatchers } from './watchers';

/** A run that was frozen too early leaves the queue, unless anyone has begun to work on it. */
async function retire(db: Db, project: Project, runId: number, successor: string): Promise<void> {
  // A claim under way commits first, so that the next statement sees it.
  await db.$executeRaw`SELECT 1 FROM "Run" WHERE id = ${runId} FOR NO KEY UPDATE`;
  const none = { none: {} };
  const unused = { assignments: none, reviews: none, rulings: none, liveRuns: none };
  const { count } = await db.run.updateMany({
    where: { id: runId, exclusionReason: null, ...unused },
    data: { exclusionReason: `More of this live run arrived. Run ${successor} holds all of it.` },
  });
  if (!count) return;
  await settleRuns(db, project, [runId]);
  await writeAudit(db, { action: 'live.supersede', projectId: project.id, runId });
}

/** Closes a live run and stores it as a run of the project. The caller holds its lock. */
export async function freeze(
  db: Db,
  given: Project,
  live: LiveRow,
  closedBy: NonNullable<LiveRow['closedBy']>,
): Promise<LiveRow> {
  const project = await holdProject(db, given);
  trackers.take(live.id);
  const assembled = await assembleRun(db, live);
  if ('problem' in assembled) return updateLiveRun(db, live, { closedBy, ...assembled });

  const [stored] = (await storeRuns(db, project, [assembled])).runs;
  if (!stored) throw new Error('The run was not stored.');
  await exposeWatchers(db, project, live, stored.key);
  const isSame = stored.key === live.runId;
  const earlier = isSame ? null : live.runId;
  const closed = await updateLiveRun(db, live, {
    closedBy,
    problem: null,
    runId: stored.key,
    earlierRunIds: earlier ? { push: earlier } : undefined,
    addedRun: isSame ? live.addedRun : stored.added,
  });
  if (earlier && live.addedRun) await retire(db, project, earlier, stored.id);
  return closed;
}
