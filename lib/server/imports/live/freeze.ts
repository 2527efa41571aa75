import type { Run } from '@/lib/core/trace/run';
import { Misreads } from '@/lib/formats/misreads/misreads';
import { lockRuns } from '../../labels/find-run';
import { settleRuns } from '../../labels/settle-runs';
import { writeAudit } from '../../platform/audit';
import { loadProject, type Project } from '../../platform/context';
import { db, transaction, type Db } from '../../platform/db';
import { log } from '../../platform/log';
import { holdProject } from '../../platform/project-lock';
import { storeRuns } from '../store-runs';
import { assembleRun } from './assemble';
import { catchUp } from './catch-up';
import { lockLiveRun, SILENCE_MINUTES, updateLiveRun, type LiveRow } from './live-run';
import { exposeWatchers } from './watchers';

/** The signs of a misreading in a run's steps, in the words of an import's warnings. */
function misreadingsOf(run: Run): string[] {
  const misreads = new Misreads();
  misreads.checkRun(run, 'live', { file: run.sourceId });
  return misreads.warnings().map(({ message }) => message);
}

/** A run that was frozen too early leaves the queue, unless anyone has begun to work on it. */
async function retire(db: Db, project: Project, runId: number, successor: string): Promise<void> {
  // If a reviewer is claiming the run, this waits for them, so that the next statement sees the claim.
  await lockRuns(db, [runId]);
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
  open: LiveRow,
  closedBy: NonNullable<LiveRow['closedBy']>,
): Promise<LiveRow> {
  const project = await holdProject(db, given);
  const live = await catchUp(db, open);
  const assembled = await assembleRun(db, live);
  if ('problem' in assembled) {
    return updateLiveRun(db, live, { closedBy, problem: assembled.problem });
  }

  const [stored] = (await storeRuns(db, project, [assembled])).runs;
  if (!stored) throw new Error('The run was not stored.');
  await exposeWatchers(db, project, live, stored.key);
  const isSame = stored.key === live.runId;
  const earlier = isSame ? null : live.runId;
  const closed = await updateLiveRun(db, live, {
    closedBy,
    problem: null,
    misreadings: misreadingsOf(assembled.run),
    runId: stored.key,
    earlierRunIds: earlier ? { push: earlier } : undefined,
    addedRun: isSame ? live.addedRun : stored.added,
  });
  if (earlier && live.addedRun) await retire(db, project, earlier, stored.id);
  return closed;
}

/** Freezes each run that has gone silent. Its outcome is unknown unless the harness stated one. */
export async function closeSilentRuns(): Promise<void> {
  const before = new Date(Date.now() - SILENCE_MINUTES * 60_000);
  const silent = await db().liveRun.findMany({
    where: { closedBy: null, heardAt: { lt: before }, project: { archivedAt: null } },
    select: { id: true, projectId: true, sourceId: true },
  });
  for (const { id, projectId, sourceId } of silent) {
    await transaction(async (tx) => {
      const project = await loadProject(tx, projectId);
      const live = await lockLiveRun({ db: tx, project }, sourceId);
      if (live.closedBy || live.heardAt >= before) return;
      const { runId } = await freeze(tx, project, live, live.ending ? 'harness' : 'silence');
      const about = { projectId, runId: runId ?? undefined, detail: { liveRun: id } };
      await writeAudit(tx, { action: 'live.closeSilent', ...about });
    }).catch((error: unknown) => log.error({ error, liveRun: id }, 'silent run not closed'));
  }
}
