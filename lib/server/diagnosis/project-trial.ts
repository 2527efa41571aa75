// Trying constraints on every run of a project before they are saved.
import { z } from 'zod';
import * as contracts from '@/lib/core/api/project-trial';
import type { ProjectTrialResult } from '@/lib/core/api/project-trial';
import { readConstraints } from '@/lib/core/constraints/parse';
import { Refusal } from '@/lib/core/errors';
import { formatCount, plural } from '@/lib/core/format';
import { validationLog } from '@/lib/eval/diagnosis/checker';
import { withRunNames } from '../labels/run-names';
import { unblind } from '../labels/unblind';
import {
  flaggedRuns,
  JOB_LABELS,
  openedSql,
  PROJECT_TRIAL,
  projectRunIds,
  RUN_ROW,
  RUNS,
  type RunRow,
  type Viewer,
} from '../labels/visibility';
import { db, Prisma } from '../platform/db';
import { defineJob, enqueueJob } from '../platform/jobs/define-job';
import { withRoom } from '../platform/jobs/memory-room';
import { operation } from '../platform/operation';
import { stopJob } from '../projects/jobs';
import { csvFile } from '../runs/csv-file';
import { fieldsSql } from '../labels/field-values';
import { runTable } from '../runs/list-runs';
import { firstThatFit, STEPS_BYTES } from '../steps/stored-size';
import { loadBlindRun } from './evidence';

const RUNS_AT_ONCE = 100;
const EXAMPLES = 3;

/** The trial covers the runs up to `lastRunId`, which are those that were there when it began. */
const inputSchema = z.object({ text: z.string(), lastRunId: z.number(), runs: z.number() });

export const projectTrialJob = defineJob({
  kind: PROJECT_TRIAL,
  slow: true,
  input: inputSchema,
  async run(job, { text, lastRunId, runs }) {
    const set = readConstraints(text);
    // For each constraint, the first step at which each run breaks it.
    const flags = new Map(set.constraints.map(({ id }) => [id, {} as Record<number, number>]));
    let [after, done] = [0, 0];
    while (after < lastRunId) {
      const next = Prisma.sql`(SELECT r.id FROM ${RUNS} r
        WHERE r."projectId" = ${job.projectId} AND r.id > ${after} AND r.id <= ${lastRunId}
        ORDER BY r.id LIMIT ${RUNS_AT_ONCE})`;
      const rows = await db().$queryRaw<(RunRow & { bytes: number })[]>`
        SELECT ${RUN_ROW}, ${STEPS_BYTES} AS bytes FROM ${RUNS} r
        WHERE r.id IN ${firstThatFit(next)} ORDER BY r.id`;
      for (const row of rows) {
        job.signal.throwIfAborted();
        const check = async () => validationLog(await loadBlindRun(db(), row), set);
        for (const { constraint, step } of await withRoom(row.bytes, check)) {
          const steps = flags.get(constraint);
          if (steps) steps[row.id] ??= step;
        }
        job.progress(++done, runs, `${formatCount(done)} of ${plural(runs, 'run')} checked`);
      }
      after = rows.at(-1)?.id ?? lastRunId;
    }
    return { flags: Object.fromEntries(flags) };
  },
});

function latestTrial({ db, project, userId }: Viewer) {
  return db.job.findFirst({
    where: { projectId: project.id, userId, kind: PROJECT_TRIAL },
    orderBy: { createdAt: 'desc' },
    omit: JOB_LABELS,
  });
}

export const startProjectTrial = operation(contracts.startProjectTrial, async (ctx, { text }) => {
  if (readConstraints(text).constraints.length === 0) {
    throw new Refusal('invalid', 'Write a constraint first.');
  }
  const { db, project, userId } = ctx;
  const earlier = await latestTrial(ctx);
  if (earlier) await stopJob(db, earlier.id);
  const [extent] = await db.$queryRaw<[{ lastRunId: number; runs: number }]>`
    SELECT coalesce(max(id), 0) AS "lastRunId", count(*)::int AS runs
    FROM ${RUNS} r WHERE "projectId" = ${project.id}`;
  const input = { text, ...extent };
  const job = await enqueueJob(db, { kind: PROJECT_TRIAL, projectId: project.id, userId, input });
  await ctx.audit({ detail: { job: job.id } });
  return { job: job.id };
});

type Counts = ProjectTrialResult['covered'];
type Example = Omit<ProjectTrialResult['constraints'][number]['examples'][number], 'runName'>;

const COUNTS = Prisma.sql`count(*)::int AS runs,
  count(*) FILTER (WHERE outcome = 'failed')::int AS failed,
  count(*) FILTER (WHERE outcome = 'succeeded')::int AS succeeded`;

async function countFlagged(viewer: Viewer, flagged: string) {
  const [{ examples, ...counts }] = await viewer.db.$queryRaw<
    [Counts & { examples: (Example & { sourceId: string })[] | null }]
  >`
    WITH found AS MATERIALIZED (
      SELECT r.id, r.digest AS run, r."sourceId", f.step, ${fieldsSql(viewer).outcome} AS outcome
      FROM ${runTable(viewer)} JOIN ${flaggedRuns(viewer, flagged)} f ON f."runId" = r.id)
    SELECT ${COUNTS}, (SELECT json_agg(ranked ORDER BY outcome, id) FROM (
        SELECT *, row_number() OVER (PARTITION BY outcome ORDER BY id) AS place FROM found) ranked
      WHERE place <= ${EXAMPLES}) AS examples
    FROM found`;
  return { ...counts, flagged, examples: await withRunNames(viewer, examples ?? [], 'run') };
}

function hiddenRuns(viewer: Viewer, lastRunId: number): Promise<number[]> {
  return projectRunIds(viewer, Prisma.sql`r.id <= ${lastRunId} AND NOT ${openedSql(viewer)}`);
}

async function readTrial(viewer: Viewer) {
  const job = await latestTrial(viewer);
  if (!job) return null;
  const { text, lastRunId } = inputSchema.parse(job.input);
  if (job.status !== 'succeeded') return { job, text, result: null };
  const [covered] = await viewer.db.$queryRaw<[Counts]>`
    SELECT ${COUNTS} FROM (SELECT ${fieldsSql(viewer).outcome} AS outcome FROM ${runTable(viewer)}
      WHERE r.id <= ${lastRunId} AND ${openedSql(viewer)}) shown`;
  const constraints: ProjectTrialResult['constraints'] = [];
  for (const { id, description, judge } of readConstraints(text).constraints) {
    const found = await countFlagged(viewer, `${job.id}:${id}`);
    constraints.push({ id, description, needsModel: judge !== undefined, ...found });
  }
  const hidden = (await hiddenRuns(viewer, lastRunId)).length;
  return { job, text, result: { covered, hidden, constraints } };
}

export const getProjectTrial = operation(contracts.getProjectTrial, async (ctx) => ({
  trial: await readTrial(ctx),
}));

export const downloadProjectTrial = operation(contracts.downloadProjectTrial, async (ctx) => {
  const constraints = (await readTrial(ctx))?.result?.constraints ?? [];
  const columns = ['id', 'description', 'needsModel', 'runs', 'failed', 'succeeded'] as const;
  const rows = constraints.map((row) => columns.map((name) => row[name]));
  return csvFile(`${ctx.project.slug}-trial.csv`, [[...columns], ...rows]);
});

export const showProjectTrial = operation(contracts.showProjectTrial, async (ctx, input) => {
  const job = await latestTrial(ctx);
  if (!job) throw new Refusal('not_found', 'You have not tried constraints on these runs yet.');
  const runIds = await hiddenRuns(ctx, inputSchema.parse(job.input).lastRunId);
  await unblind(ctx, { runIds, what: 'This trial', confirmed: input.unblind });
  return { ok: true as const };
});
