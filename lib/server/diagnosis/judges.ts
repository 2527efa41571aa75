import { createHash } from 'node:crypto';
import * as contracts from '@/lib/core/api/judges';
import { diagnosisSchema } from '@/lib/core/diagnosis/diagnosis';
import { PANEL } from '@/lib/core/diagnosis/vote';
import { Refusal } from '@/lib/core/errors';
import { className } from '@/lib/core/labels/compare-classes';
import { labelSchema } from '@/lib/core/labels/label';
import { METHODS } from '@/lib/eval/methods/registry';
import { projectTaxonomies } from '../labels/current-guideline';
import { findRun } from '../labels/find-run';
import { runName } from '../labels/run-names';
import { unblind } from '../labels/unblind';
import {
  closedRuns,
  diagnosesOf,
  labelsOn,
  openedSql,
  runIn,
  runsWhere,
} from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';
import { submitDraft } from '../platform/drafts';
import { operation } from '../platform/operation';
import { projectPlace } from '../projects/drafts';
import { endpointNames, judgeSettings } from './endpoint-settings';
import { isOperator } from './endpoints';
import { modelOrProblem } from './methods';

function versionOf({ endpoint, model, instructions, withGrading }: Row.Judge): string {
  const settings = JSON.stringify([endpoint, model, instructions, withGrading]);
  return createHash('sha256').update(settings).digest('hex').slice(0, 16);
}

/**
 * A run holds one diagnosis for each name, so a judge under a used name would write over others.
 * Imported models and agents have brackets in their names, which a judge's cannot have.
 */
async function requireFreeName({ db, project }: ProjectContext, name: string): Promise<void> {
  const same = (other: { name: string }): boolean =>
    other.name.toLowerCase() === name.toLowerCase();
  const taken = (by: string): Refusal =>
    new Refusal('conflict', `"${name}" is the name of ${by}. Choose another.`);
  if ([...METHODS, { name: PANEL }].some(same)) throw taken('a built-in method');
  if ((await db.judge.findMany({ where: { projectId: project.id } })).some(same)) {
    throw taken('another judge');
  }
}

export const listJudges = operation(contracts.listJudges, async ({ db, project, actor }) => {
  const rows = await db.judge.findMany({
    where: { projectId: project.id },
    orderBy: { name: 'asc' },
  });
  const items = rows.map(async (judge) => ({
    ...judge,
    version: versionOf(judge),
    problem: (await modelOrProblem(() => judgeSettings(db, judge))).problem,
  }));
  return {
    items: await Promise.all(items),
    endpoints: await endpointNames(db),
    isOperator: isOperator(actor),
  };
});

export const saveJudge = operation(
  contracts.saveJudge,
  async (ctx, input) => {
    const { name, endpoint, model, instructions, withGrading, basedOn } = input;
    await submitDraft(ctx, await projectPlace(ctx, 'judge'), input);
    const chosen = (await endpointNames(ctx.db)).find(({ id }) => id === endpoint);
    if (!chosen) throw new Refusal('invalid', 'That endpoint does not exist. Choose another.');

    const key = { projectId: ctx.project.id, name };
    const where = { projectId_name: key };
    const stored = basedOn ? await ctx.db.judge.findUnique({ where }) : null;
    if (!stored) await requireFreeName(ctx, name);
    else if (versionOf(stored) !== basedOn) {
      throw new Refusal('conflict', `"${name}" has been changed since you began to edit it.`);
    }
    const settings = { endpoint, model, instructions, withGrading };
    await ctx.db.judge.upsert({ where, create: { ...key, ...settings }, update: settings });
    await ctx.audit({ detail: { judge: name, endpoint: chosen.name, model, withGrading } });
    return { ok: true as const };
  },
  { lock: 'turn' },
);

export const removeJudge = operation(contracts.removeJudge, async (ctx, { name }) => {
  const { count } = await ctx.db.judge.deleteMany({ where: { projectId: ctx.project.id, name } });
  if (!count) throw new Refusal('not_found', `There is no judge named "${name}".`);
  // Or a later judge of the same name would start to spend on new runs, with nobody having asked.
  await ctx.db.arrivalDiagnosis.deleteMany({ where: { projectId: ctx.project.id, method: name } });
  await ctx.audit({ detail: { judge: name } });
  return { ok: true as const };
});

export const openTrial = operation(contracts.openTrial, async (ctx, input) => {
  const runs = [];
  for (const digest of new Set(input.runs)) runs.push(await findRun(ctx, digest));
  const ids = runs.map(({ id }) => id);
  const opened = await runsWhere(ctx.db, ids, openedSql(ctx));
  const runIds = ids.filter((id) => !opened.has(id));
  if (runIds.length) await unblind(ctx, { runIds, what: 'This trial', confirmed: input.unblind });
  await ctx.audit({ detail: { judge: input.name, runs: ids.length } });

  const diagnoses = await labelsOn(ctx.db, diagnosesOf(ctx), ids);
  const taxonomies = await projectTaxonomies(ctx.db, ctx.project.id);
  const items = [];
  for (const run of runs) {
    const row = diagnoses.find(({ runId, method }) => runId === run.id && method === input.name);
    const diagnosis = row ? diagnosisSchema.parse(row.label) : null;
    const final = (await runIn(ctx.db, closedRuns(ctx), run.id))?.finalLabel;
    items.push({
      run: run.digest,
      runName: await runName(ctx, run),
      diagnosis,
      className: diagnosis ? className(diagnosis, taxonomies) : undefined,
      labelledSteps: final ? labelSchema.parse(final).steps : undefined,
    });
  }
  return { items };
});
