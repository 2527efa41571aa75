import {
  importOptionsSchema,
  importPreviewSchema,
  importReportSchema,
  type ImportReport,
  type ImportSummary,
  type ImportView,
} from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import type { Problem } from '@/lib/formats';
import type { ProjectContext } from '../platform/context';
import type { Db, Row } from '../platform/db';
import { visibleLandings } from './seen-labels';

type Scope = Pick<ProjectContext, 'db' | 'project'>;

export async function findImport({ db, project }: Scope, id: string): Promise<Row.Import> {
  const row = await db.import.findFirst({ where: { id, projectId: project.id } });
  if (!row) throw new Refusal('not_found', 'This project has no such import.');
  return row;
}

/** Like `findImport`, and holds the row until the transaction ends. */
export async function lockImport(scope: Scope, id: string): Promise<Row.Import> {
  await scope.db.$executeRaw`
    SELECT 1 FROM "Import" WHERE id = ${id} AND "projectId" = ${scope.project.id} FOR NO KEY UPDATE`;
  return findImport(scope, id);
}

export function requireStaged(row: Row.Import): Row.Import {
  if (row.startedAt) throw new Refusal('conflict', 'This import has been started. Open a new one.');
  return row;
}

/** Stops the import's job, if it has one that is not over. */
export async function stopJob({ db }: Scope, { jobId }: Row.Import): Promise<void> {
  if (!jobId) return;
  await db.job.updateMany({
    where: { id: jobId, status: { in: ['queued', 'running'] } },
    data: { cancelRequested: true },
  });
}

const WITHHELD = 'The cause tells what a label says, so it is hidden.';

type Listed = Pick<
  Row.Import,
  'id' | 'createdAt' | 'startedAt' | 'userId' | 'jobId' | 'report' | 'undoneAt'
>;

function sharedFolder(first: string, last: string): string | null {
  const folders = first.split('/').slice(0, -1);
  return (
    folders.findLast((_, depth) => last.startsWith(`${folders.slice(0, depth + 1).join('/')}/`)) ||
    null
  );
}

export async function importSummaries(db: Db, rows: Listed[]): Promise<ImportSummary[]> {
  const ids = (field: 'id' | 'userId' | 'jobId') => ({
    in: rows.flatMap((row) => row[field] ?? []),
  });
  const jobs = await db.job.findMany({ where: { id: ids('jobId') } });
  const users = await db.user.findMany({
    where: { id: ids('userId') },
    select: { id: true, name: true },
  });
  const files = await db.importFile.groupBy({
    by: ['importId'],
    where: { importId: ids('id') },
    _count: true,
    _min: { path: true },
    _max: { path: true },
  });
  return rows.map((row) => {
    const own = files.find(({ importId }) => importId === row.id);
    return {
      id: row.id,
      createdAt: row.createdAt.toISOString(),
      by: users.find(({ id }) => id === row.userId)?.name ?? null,
      started: row.startedAt !== null,
      undoneAt: row.undoneAt?.toISOString() ?? null,
      fileCount: own?._count ?? 0,
      firstFile: own?._min.path ?? null,
      folder: sharedFolder(own?._min.path ?? '', own?._max.path ?? ''),
      job: jobs.find(({ id }) => id === row.jobId) ?? null,
      report: importReportSchema.nullable().parse(row.report),
    };
  });
}

function withoutLabels<T extends ImportReport>(report: T): T {
  const hide = (problem: Problem) =>
    problem.aboutLabel ? { ...problem, message: WITHHELD } : problem;
  return { ...report, rejected: report.rejected.map(hide), warnings: report.warnings.map(hide) };
}

/** What labels say is shown only to someone who has asked for it, since that is recorded. */
export async function importView(ctx: ProjectContext, row: Row.Import): Promise<ImportView> {
  const [summary] = (await importSummaries(ctx.db, [row])) as [ImportSummary];
  const report = importReportSchema.nullable().parse(row.report);
  const preview = importPreviewSchema.nullable().parse(row.preview);
  const view = { ...summary, options: importOptionsSchema.parse(row.options), report, preview };
  if (ctx.userId === null || row.seenBy.includes(ctx.userId))
    return { ...view, withheld: false, hiddenLandings: 0 };
  const problems = [report, preview].flatMap((one) =>
    one ? [...one.rejected, ...one.warnings] : [],
  );
  const landings = await visibleLandings(ctx, row, preview?.landings ?? []);
  const hiddenLandings = (preview?.landings.length ?? 0) - landings.length;
  return {
    ...view,
    hiddenLandings,
    report: report && withoutLabels(report),
    preview: preview && { ...withoutLabels(preview), landings },
    withheld: hiddenLandings > 0 || problems.some((problem) => problem.aboutLabel),
  };
}
