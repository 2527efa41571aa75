import { writeAudit } from '../platform/audit';
import { loadProject } from '../platform/context';
import { db, transaction } from '../platform/db';
import { log } from '../platform/log';
import { freeze } from './freeze';
import { lockLiveRun, SILENCE_MINUTES } from './live-run';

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
