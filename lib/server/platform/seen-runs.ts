// Who may have seen which run's labels in an exploratory project, in case it turns to dual review.
import type { Contract } from '@/lib/core/api/contract';
import { Refusal } from '@/lib/core/errors';
import { labelsShownBy } from '@/lib/core/protocol/exploratory';
import type { ProjectContext } from './context';
import { inWebProcess, leaveWebProcess } from './tasks/define-task';

/** The most runs that the web process notes itself. */
const QUICK_RUNS = 200;

/** The runs that a reply could show, less those already noted by an earlier list or figure. */
async function newlySeen(
  { db, project }: Pick<ProjectContext, 'db' | 'project'>,
  userId: string,
  onlyRun: string | undefined,
): Promise<{ digests: string[]; upTo: number }> {
  const projectId = project.id;
  // A run that was asked for by another name than its id counts as a look at all.
  if (onlyRun && (await db.run.count({ where: { projectId, digest: onlyRun } }))) {
    return { digests: [onlyRun], upTo: 0 };
  }
  const member = await db.member.findUnique({ where: { projectId_userId: { projectId, userId } } });
  // A project stores its runs one batch at a time, so their ids rise in the order of arrival.
  const runs = await db.run.findMany({
    where: { projectId, id: { gt: member?.seenUpTo ?? 0 } },
    select: { id: true, digest: true },
    orderBy: { id: 'asc' },
    take: inWebProcess() ? QUICK_RUNS + 1 : undefined,
  });
  if (runs.length > QUICK_RUNS) leaveWebProcess();
  return { digests: runs.map(({ digest }) => digest), upTo: runs.at(-1)?.id ?? 0 };
}

/**
 * Call once a reply is made and before it leaves. The project's row is locked meanwhile, so either
 * the change to dual review finds this note, or the reply is never sent.
 */
export async function noteSeen(
  ctx: Pick<ProjectContext, 'db' | 'project' | 'userId'>,
  contract: Contract,
  input: Record<string, unknown>,
): Promise<void> {
  const { db, project, userId } = ctx;
  const shown = labelsShownBy(contract);
  if (userId === null || shown === 'none') return;
  const onlyRun = shown === 'one run' ? String(input.run) : undefined;
  const { digests, upTo } = await newlySeen(ctx, userId, onlyRun);
  const still = await db.$queryRaw<unknown[]>`
    WITH still AS (SELECT id FROM "Project" WHERE id = ${project.id} AND exploratory FOR SHARE),
    noted AS (
      INSERT INTO "SeenRun" ("projectId", "userId", digest)
      SELECT id, ${userId}, digest FROM still, unnest(${digests}::text[]) digest
      ON CONFLICT DO NOTHING),
    marked AS (
      UPDATE "Member" SET "seenUpTo" = ${upTo}
      WHERE "projectId" = (SELECT id FROM still) AND "userId" = ${userId} AND "seenUpTo" < ${upTo})
    SELECT id FROM still`;
  if (!still.length) {
    throw new Refusal('conflict', 'This project has just started dual review. Try again.');
  }
}
