import * as contracts from '@/lib/core/api/guidelines';
import { guidelineSchema, type Guideline } from '@/lib/core/api/projects';
import { Refusal } from '@/lib/core/errors';
import { taxonomyProblem, withClassIds } from '@/lib/core/guidelines/edit-taxonomy';
import { sameData } from '@/lib/core/json';
import { answerSchema } from '@/lib/core/labels/answer';
import { className, defaultClass } from '@/lib/core/labels/compare-classes';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { TAXONOMY_PRESETS } from '@/lib/core/labels/taxonomy-presets';
import { currentGuideline, projectTaxonomies } from '../labels/current-guideline';
import { withRunNames } from '../labels/run-names';
import { settleRuns } from '../labels/settle-runs';
import { withBylines } from '../labels/ruling-authors';
import { ownReviews, pinnedRulings, RUNS, UNFILTERED } from '../labels/visibility';
import { requireUser, type ProjectContext } from '../platform/context';
import { json } from '../platform/db';
import { submitDraft } from '../platform/drafts';
import type { Row } from '../platform/db';
import { defineLargeChange } from '../platform/large-change';
import { operation } from '../platform/operation';
import { projectPlace } from './drafts';

async function findGuideline(ctx: ProjectContext, version: number): Promise<Guideline> {
  const row = await ctx.db.guideline.findUnique({
    where: { projectId_version: { projectId: ctx.project.id, version } },
  });
  if (!row) throw new Refusal('not_found', `The guideline has no version ${version}.`);
  return guidelineSchema.parse(row);
}

async function markRead(ctx: ProjectContext, userId: string, version: number): Promise<void> {
  await ctx.db.member.updateMany({
    where: { projectId: ctx.project.id, userId, guidelineSeen: { lt: version } },
    data: { guidelineSeen: version },
  });
}

type Pinned = Pick<contracts.Precedent, 'run' | 'sourceId' | 'note' | 'rationale'>;

async function precedents(ctx: ProjectContext): Promise<contracts.Precedent[]> {
  const rulings = await ctx.db.$queryRaw<(Pinned & Row.Ruling)[]>`
    SELECT r.digest AS run, r."sourceId", g."precedentNote" AS note, g.rationale, g.answer,
      g."runId", g."userId", g.source, g."createdAt"
    FROM ${pinnedRulings(ctx)} g JOIN ${RUNS} r ON r.id = g."runId" ORDER BY g.id`;
  const taxonomies = await projectTaxonomies(ctx.db, ctx.project.id);
  const named = await withRunNames(ctx, rulings, 'run');
  return (await withBylines(ctx.db, named)).map(({ answer: stored, ...ruling }) => {
    const answer = answerSchema.parse(stored);
    const { verdict, steps } = answer;
    return { ...ruling, verdict, steps, className: className(answer, taxonomies) ?? null };
  });
}

/** Someone who has never confirmed a version knows the one that they first reviewed under. */
async function versionsRead(ctx: ProjectContext): Promise<{ seen: number; known: number }> {
  if (ctx.userId === null) return { seen: 0, known: 0 };
  const where = { projectId: ctx.project.id, userId: ctx.userId };
  const seen = (await ctx.db.member.findFirst({ where }))?.guidelineSeen ?? 0;
  if (seen > 0) return { seen, known: seen };
  const [first] = await ctx.db.$queryRaw<{ version: number | null }[]>`
    SELECT min("guidelineVersion") AS version FROM ${ownReviews(ctx)} v
    WHERE "projectId" = ${ctx.project.id}`;
  return { seen, known: first?.version ?? 0 };
}

export const getGuideline = operation(contracts.getGuideline, async (ctx, input) => {
  const versions = await ctx.db.guideline.findMany({
    where: { projectId: ctx.project.id },
    select: { version: true, note: true, createdAt: true },
    orderBy: { version: 'desc' },
  });
  const newest = versions[0]?.version ?? 1;
  const version = input.version ?? newest;
  const { seen, known } = await versionsRead(ctx);
  return {
    guideline: await findGuideline(ctx, version),
    previous: version > 1 ? await findGuideline(ctx, version - 1) : null,
    confirmed: seen >= newest,
    lastRead: known > 0 && known < newest ? await findGuideline(ctx, known) : null,
    versions: versions.map((each) => ({ ...each, createdAt: each.createdAt.toISOString() })),
    precedents: await precedents(ctx),
  };
});

export const confirmGuideline = operation(contracts.confirmGuideline, async (ctx, { version }) => {
  await findGuideline(ctx, version);
  await markRead(ctx, requireUser(ctx).id, version);
  await ctx.audit({ detail: { version } });
  return { ok: true as const };
});

/** Runs with a label in a class that the new taxonomy maps differently. Call before storing it. */
async function remappedRuns({ db, project }: ProjectContext, next: Taxonomy): Promise<number[]> {
  const before = await projectTaxonomies(db, project.id);
  const remapped = next.classes
    .map(({ id }) => id)
    .filter((failureClass) => {
      const answer = { failureClass, taxonomy: next.id };
      return defaultClass(answer, before) !== defaultClass(answer, [next, ...before]);
    });
  if (remapped.length === 0) return [];
  const rows = await db.$queryRaw<{ runId: number }[]>`
    SELECT "runId" FROM ${UNFILTERED.settling.reviews} WHERE "projectId" = ${project.id}
      AND taxonomy = ${next.id} AND "failureClass" = ANY(${remapped}::text[])
    UNION SELECT "runId" FROM ${UNFILTERED.settling.rulings} WHERE "projectId" = ${project.id}
      AND answer->>'taxonomy' = ${next.id} AND answer->>'failureClass' = ANY(${remapped}::text[])`;
  return rows.map((row) => row.runId);
}

const settleAgain = defineLargeChange('taxonomy', ({ db, project }, _input, ids) =>
  settleRuns(db, project, ids),
);

export const publishGuideline = operation(
  contracts.publishGuideline,
  async (ctx, input) => {
    const { db, project } = ctx;
    const { text, note, baseVersion } = input;
    const used = [...(await projectTaxonomies(db, project.id)), ...TAXONOMY_PRESETS];
    const earlier = used.filter(({ id }) => id === input.taxonomy.id);
    const taxonomy = { ...input.taxonomy, classes: withClassIds(input.taxonomy.classes, earlier) };
    const problem = taxonomyProblem(taxonomy);
    if (problem) throw new Refusal('invalid', problem);

    const current = await currentGuideline(db, project.id);
    await submitDraft(ctx, await projectPlace(ctx, 'guideline'), input);
    if (current.version !== baseVersion) {
      throw new Refusal(
        'conflict',
        `This edit started from version ${baseVersion}, but the guideline is now at version ${current.version}. Nothing was published.`,
      );
    }
    if (text === current.text && sameData(taxonomy, current.taxonomy)) {
      throw new Refusal('invalid', 'Neither the text nor the classes have changed.');
    }

    const affected = await remappedRuns(ctx, taxonomy);
    const version = current.version + 1;
    await db.guideline.create({
      data: { projectId: project.id, version, text, taxonomy: json(taxonomy), note },
    });
    await settleAgain(ctx, {}, affected);
    if (ctx.userId !== null) await markRead(ctx, ctx.userId, version);
    await ctx.audit({ detail: { version } });
    return { version };
  },
  { lock: 'alone' },
);
