import * as contracts from '@/lib/core/api/audit';
import { actionPhrase, detailText, NO_PERSON, ROUTINE_ACTIONS } from '@/lib/core/audit-log';
import { findRun } from '../labels/find-run';
import { runName, runNamer } from '../labels/run-names';
import {
  blindSql,
  countBlindRuns,
  runMeets,
  RUNS,
  visibleSql,
  type RunRow,
} from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { Prisma, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { cursorId, toPage } from '../platform/paging';

/**
 * Puts a bulk action in the log of each run that it changed. The project's log shows it once.
 * `was` reads the old values from the run `r`, so with it this is called before the change.
 */
export async function auditEachRun(
  { db, project, userId }: Pick<ProjectContext, 'db' | 'project' | 'userId'>,
  runIds: number[],
  action: string,
  detail: object = {},
  was?: Prisma.Sql,
): Promise<void> {
  const old = was ? Prisma.sql`|| jsonb_build_object('was', ${was})` : Prisma.empty;
  await db.$executeRaw`
    INSERT INTO "AuditEntry" ("projectId", "runId", "userId", action, detail)
    SELECT ${project.id}, r.id, ${userId}, ${action},
      ${JSON.stringify({ ...detail, bulk: true })}::jsonb ${old}
    FROM ${RUNS} r WHERE r.id = ANY(${runIds}::int[]) ORDER BY r.id`;
}

type Entry = Pick<Row.AuditEntry, 'id' | 'userId' | 'action' | 'createdAt'> & {
  detail: Record<string, unknown> | null;
  run: { id: string; sourceId: string } | null;
};

const BULK = Prisma.sql`coalesce(e.detail @> '{"bulk": true}', FALSE)`;
/** Asking for work when there is none. */
const IDLE = Prisma.sql`(e."runId" IS NULL AND e.action IN ('review.claim', 'dispute.claim'))`;

function conditions(ctx: ProjectContext, query: contracts.AuditQuery, run?: RunRow): Prisma.Sql {
  const { person, action, routine } = query;
  const all = [
    Prisma.sql`e."projectId" = ${ctx.project.id}`,
    // A blind viewer sees only their own entries on a run. A bulk action's would reveal its state.
    Prisma.sql`(e."runId" IS NULL OR ${visibleSql(ctx)}
      OR (e."userId" = ${ctx.userId} AND NOT ${BULK}))`,
    run && Prisma.sql`e."runId" = ${run.id}`,
    person === NO_PERSON
      ? Prisma.sql`e."userId" IS NULL`
      : person && Prisma.sql`e."userId" = ${person}`,
    action && Prisma.sql`e.action = ${action}`,
    !routine && !action && Prisma.sql`e.action <> ALL(${ROUTINE_ACTIONS}::text[])`,
    !routine && !run && Prisma.sql`NOT ${BULK} AND NOT ${IDLE}`,
  ];
  return Prisma.join(
    all.filter((condition) => typeof condition === 'object'),
    ' AND ',
  );
}

/**
 * Leaves out free text that could reveal a blind run's labels: the value that an entry replaced, which
 * may be someone else's, and the reason for a bulk exclusion, which may be about any run. Which
 * fields an import filled in is left out too, since a control may be the only run without grading.
 */
function detailSql(ctx: ProjectContext, blindToAny: boolean): Prisma.Sql {
  return Prisma.sql`CASE
    WHEN e."runId" IS NOT NULL AND NOT ${visibleSql(ctx)} THEN e.detail - 'was' - 'fields'
    WHEN e.action = 'runs.setExclusion' AND e."runId" IS NULL AND ${blindToAny}::boolean
      AND e."userId" IS DISTINCT FROM ${ctx.userId} THEN e.detail - 'reason'
    ELSE e.detail END`;
}

/** Members, and former members: everyone who joined or left did so in an entry. */
function loadPeople({ db, project }: ProjectContext): Promise<contracts.AuditLog['people']> {
  return db.$queryRaw`
    SELECT id, name FROM "User" WHERE id IN (
      SELECT "userId" FROM "Member" WHERE "projectId" = ${project.id}
      UNION SELECT detail->>'user' FROM "AuditEntry"
        WHERE "projectId" = ${project.id} AND "runId" IS NULL AND action = 'member.remove')
    ORDER BY name, id`;
}

async function aboutRun(
  ctx: ProjectContext,
  run: RunRow,
): Promise<Pick<contracts.AuditLog, 'blind' | 'run'>> {
  const blind = await runMeets(ctx.db, run.id, blindSql(ctx));
  const exposures = await ctx.db.exposure.findMany({
    where: { runId: run.id },
    include: { user: { select: { name: true } } },
    orderBy: { createdAt: 'asc' },
  });
  const openedBy = (blind ? [] : exposures).map(({ user, createdAt }) => ({
    name: user.name,
    createdAt: createdAt.toISOString(),
  }));
  return { blind, run: { sourceId: run.sourceId, runName: await runName(ctx, run), openedBy } };
}

export const listAudit = operation(contracts.listAudit, async (ctx, input) => {
  const run = input.run ? await findRun(ctx, input.run) : undefined;
  const blindToAny = (await countBlindRuns(ctx)) > 0;
  const entries = await ctx.db.$queryRaw<Entry[]>`
    SELECT e.id, e."userId", e.action, ${detailSql(ctx, blindToAny)} AS detail, e."createdAt", CASE WHEN r.id IS NOT NULL
      THEN jsonb_build_object('id', r.digest, 'sourceId', r."sourceId") END AS run
    FROM "AuditEntry" e LEFT JOIN ${RUNS} r ON r.id = e."runId"
    WHERE ${conditions(ctx, input, run)} AND e.id < ${cursorId(input.cursor) ?? 2 ** 31 - 1}
    ORDER BY e.id DESC LIMIT ${input.limit + 1}`;
  const mentioned = entries.flatMap(({ userId, detail }) => [userId, detail?.user]);
  const users = await ctx.db.user.findMany({
    where: { id: { in: mentioned.filter((id) => typeof id === 'string') } },
    select: { id: true, name: true },
  });
  const nameOf = (id: unknown): string =>
    users.find((user) => user.id === id)?.name ?? 'A deleted account';

  const nameOfRun = await runNamer(
    ctx,
    entries.flatMap((entry) => entry.run?.id ?? []),
  );
  const page = toPage(entries, input.limit, ({ userId, detail, createdAt, ...entry }) => ({
    ...entry,
    run: entry.run && { ...entry.run, runName: nameOfRun(entry.run.id, entry.run.sourceId) },
    createdAt: createdAt.toISOString(),
    person: userId && nameOf(userId),
    words: actionPhrase(entry.action, detail ?? undefined),
    detail: detailText({ ...detail, ...(detail?.user ? { user: nameOf(detail.user) } : {}) }),
  }));
  return {
    ...page,
    people: await loadPeople(ctx),
    ...(run ? await aboutRun(ctx, run) : { run: null, blind: blindToAny }),
  };
});
