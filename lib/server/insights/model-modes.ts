// A judge proposes failure modes from the reasons in diagnoses, and assigns runs to them. It reads
// only what the lead who asked may read.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { memberRoleSchema } from '@/lib/core/api/contract';
import * as contracts from '@/lib/core/api/modes';
import { NO_MODE } from '@/lib/core/api/modes';
import { Refusal } from '@/lib/core/errors';
import { formatCount, plural } from '@/lib/core/format';
import { assignModes, proposeModes } from '@/lib/eval/insights/model-modes';
import type { ModelClient } from '@/lib/eval/model/client';
import { isUnusableReply } from '@/lib/eval/model/reply';
import { availableMethods, resolveMethod } from '../diagnosis/methods';
import {
  countedInModesSql,
  countRows,
  diagnosesOf,
  JOB_LABELS,
  modesOf,
  RUNS,
  sortedRuns,
  type Viewer,
} from '../labels/visibility';
import { loadProject } from '../platform/context';
import { db, Prisma, type Row } from '../platform/db';
import { isFinished } from '../platform/jobs/attempt-job';
import { defineJob, enqueueJob } from '../platform/jobs/define-job';
import { operation } from '../platform/operation';
import { modeId } from './store-signs';

const KIND = 'model-modes';
/** Assignments are stored this many runs at a time, so a job that stops keeps what it paid for. */
const RUNS_AT_ONCE = 120;

interface Reason {
  runId: number;
  reason: string;
  step: number;
  usesGrading: boolean;
}

/** One reason for each failed run: that of its newest diagnosis by a model, or else by rules. */
export function reasonsOf(viewer: Viewer): Prisma.Sql {
  return Prisma.sql`(
    SELECT DISTINCT ON (d."runId") d."runId", left(d.label->>'reason', 2000) AS reason, d.step,
      d.label @> '{"shown": {"grading": true}}' OR d.label @> '{"shown": {"reference": true}}'
        AS "usesGrading"
    FROM ${diagnosesOf(viewer)} d JOIN ${RUNS} r ON r.id = d."runId"
    WHERE ${countedInModesSql(viewer)} AND r.outcome <> 'succeeded'
      AND NOT d.failed AND d.step IS NOT NULL AND btrim(d.label->>'reason') <> ''
    ORDER BY d."runId", d.label->>'model' IS NULL, d.id DESC)`;
}

// Conditions on the reasons `r`. A run that fitted no mode has a choice of `NO_MODE`, and one that a
// person has placed in a named mode, or taken out of one, is left to them.
const unaskedSql = (viewer: Viewer): Prisma.Sql =>
  Prisma.sql`r."runId" NOT IN (SELECT "runId" FROM ${sortedRuns(viewer)} c)`;
const unassignedSql = (viewer: Viewer): Prisma.Sql =>
  Prisma.sql`r."runId" NOT IN (SELECT "runId" FROM ${sortedRuns(viewer)} c WHERE mode <> ${NO_MODE})`;

/** The modes of people and models whose names the viewer may read. */
const namedModes = (viewer: Viewer): Prisma.Sql =>
  Prisma.sql`(SELECT id, name, coalesce(description, '') AS description, "namedFrom", "usesGrading"
    FROM ${modesOf(viewer)} m WHERE origin <> 'rules' AND NOT "nameHidden" ORDER BY "createdAt", id)`;

type Named = Pick<Row.Mode, 'id' | 'namedFrom' | 'usesGrading'> & {
  name: string;
  description: string;
};

const asked = (reasons: Reason[]) =>
  reasons.map(({ runId, reason }) => ({ run: String(runId), reason }));

async function addModes(
  viewer: Viewer,
  model: ModelClient,
  method: string,
  reasons: Reason[],
): Promise<void> {
  const existing = await db().$queryRaw<Named[]>`SELECT * FROM ${namedModes(viewer)} m`;
  const proposed = await proposeModes(model, asked(reasons), existing).catch((error: unknown) => {
    // The reply is not quoted, since leads who are blind to these runs can read a job's error.
    if (!isUnusableReply(error)) throw error;
    throw new Refusal('unavailable', "The model's reply could not be used. Try another judge.");
  });
  const read = [
    ...reasons.map(({ runId }) => runId),
    ...existing.flatMap((mode) => mode.namedFrom),
  ];
  const shared = {
    ...{ projectId: viewer.project.id, origin: 'model', method, namedFrom: [...new Set(read)] },
    usesGrading: [...reasons, ...existing].some(({ usesGrading }) => usesGrading),
  };
  await db().mode.createMany({
    data: proposed.map((mode) => ({ ...mode, ...shared, id: modeId(randomUUID()) })),
  });
}

async function assignRuns(viewer: Viewer, model: ModelClient, reasons: Reason[]): Promise<void> {
  const modes = await db().$queryRaw<Named[]>`SELECT * FROM ${namedModes(viewer)} m`;
  const assigned = await assignModes(model, asked(reasons), modes);
  const choices = reasons.flatMap(({ runId, step, usesGrading }) => {
    const mode = assigned.get(String(runId));
    return mode === undefined ? [] : [{ runId, step, usesGrading, mode: mode?.id ?? NO_MODE }];
  });
  // Where a person has already chosen, their choice stands. A run or a mode may have gone meanwhile.
  await db().$executeRaw`
    INSERT INTO "ModeChoice" ("runId", mode, belongs, "byModel", step, "usesGrading")
    SELECT r.id, c.mode, c.mode <> ${NO_MODE}, TRUE, c.step, c."usesGrading"
    FROM jsonb_to_recordset(${JSON.stringify(choices)}::jsonb)
      AS c("runId" int, mode text, step int, "usesGrading" boolean)
    JOIN ${RUNS} r ON r.id = c."runId"
    WHERE c.mode = ${NO_MODE} OR c.mode IN (SELECT id FROM ${modesOf(viewer)} m)
    ON CONFLICT DO NOTHING`;
}

export const modelModesJob = defineJob({
  kind: KIND,
  slow: true,
  input: z.object({ judge: z.string(), propose: z.boolean(), roles: z.array(memberRoleSchema) }),
  async run(job, { judge, propose, roles }) {
    const project = await loadProject(db(), job.projectId ?? 0);
    const viewer: Viewer = { db: db(), project, roles, userId: job.userId };
    const { model } = await resolveMethod(db(), project.id, judge, job.signal);
    if (!model) throw new Refusal('invalid', `"${judge}" uses no model. Choose a judge.`);
    const reasons = await db().$queryRaw<Reason[]>`
      SELECT * FROM ${reasonsOf(viewer)} r WHERE ${(propose ? unassignedSql : unaskedSql)(viewer)} ORDER BY "runId"`;
    if (propose) {
      job.progress(0, null, 'Asking the model for modes');
      await addModes(viewer, model, judge, reasons);
    }
    for (let done = 0; done < reasons.length; done += RUNS_AT_ONCE) {
      job.signal.throwIfAborted();
      const text = `${formatCount(done)} of ${plural(reasons.length, 'run')} assigned`;
      job.progress(done, reasons.length, text);
      await assignRuns(viewer, model, reasons.slice(done, done + RUNS_AT_ONCE));
    }
  },
});

async function readStatus(viewer: Viewer): Promise<contracts.ModelModes> {
  const { db, project } = viewer;
  const job = await db.job.findFirst({
    where: { projectId: project.id, kind: KIND },
    orderBy: { createdAt: 'desc' },
    omit: JOB_LABELS,
  });
  const [counts] = await db.$queryRaw<[{ diagnosed: number; unassigned: number; unasked: number }]>`
    SELECT count(*)::int AS diagnosed, count(*) FILTER (WHERE ${unassignedSql(viewer)})::int AS unassigned,
      count(*) FILTER (WHERE ${unaskedSql(viewer)})::int AS unasked
    FROM ${reasonsOf(viewer)} r`;
  const usable = (await availableMethods(db, project.id)).filter(({ problem }) => !problem);
  return {
    ...counts,
    // `reviewer` is the judge on the server's own model.
    judges: usable
      .filter(({ kind, name }) => kind === 'judge' || name === 'reviewer')
      .map(({ name }) => name),
    modes: await countRows(db, namedModes(viewer)),
    job: job && !isFinished(job) ? job.id : null,
    error: job?.error ?? null,
  };
}

export const getModelModes = operation(contracts.getModelModes, readStatus);

export const startModelModes = operation(
  contracts.startModelModes,
  async (ctx, { judge, propose }) => {
    const status = await readStatus(ctx);
    if (!status.judges.includes(judge)) {
      throw new Refusal('invalid', `There is no judge "${judge}" that can be used now.`);
    }
    if (status.job) throw new Refusal('conflict', 'A model is already sorting these runs.');
    if (!(propose ? status.unassigned : status.unasked)) {
      throw new Refusal('conflict', 'No diagnosed failure is waiting for a mode.');
    }
    if (!propose && !status.modes) throw new Refusal('conflict', 'Have modes proposed first.');
    const { project, userId, roles } = ctx;
    const input = { judge, propose, roles };
    const job = await enqueueJob(ctx.db, { kind: KIND, projectId: project.id, userId, input });
    await ctx.audit({ detail: { judge, propose, job: job.id } });
    return { job: job.id };
  },
  { lock: 'turn' },
);
