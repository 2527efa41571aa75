import * as contracts from '@/lib/core/api/guidelines';
import { answerSchema } from '@/lib/core/labels/answer';
import { className } from '@/lib/core/labels/compare-classes';
import type { ProjectContext } from '../platform/context';
import { operation } from '../platform/operation';
import { projectTaxonomies } from './current-guideline';
import { findGuideline } from './versions';

/** Pinning ends all blind work on a run, so every member may read these. */
async function precedents({ db, project }: ProjectContext): Promise<contracts.Precedent[]> {
  const rulings = await db.ruling.findMany({
    where: {
      projectId: project.id,
      status: 'standing',
      run: { precedentNote: { not: null }, exclusionReason: null },
    },
    include: { run: { select: { digest: true, sourceId: true, precedentNote: true } } },
    orderBy: { id: 'asc' },
  });
  const taxonomies = await projectTaxonomies(db, project.id);
  return rulings.map(({ run, rationale, ...ruling }) => {
    const answer = answerSchema.parse(ruling.answer);
    return {
      run: run.digest,
      sourceId: run.sourceId,
      note: run.precedentNote ?? '',
      verdict: answer.verdict,
      steps: answer.steps,
      className: className(answer, taxonomies) ?? null,
      rationale,
    };
  });
}

/** Someone who has never confirmed a version knows the one that they first reviewed under. */
async function reading(ctx: ProjectContext): Promise<{ seen: number; known: number }> {
  if (ctx.userId === null) return { seen: 0, known: 0 };
  const where = { projectId: ctx.project.id, userId: ctx.userId };
  const seen = (await ctx.db.member.findFirst({ where }))?.guidelineSeen ?? 0;
  if (seen > 0) return { seen, known: seen };
  const { _min } = await ctx.db.review.aggregate({ where, _min: { guidelineVersion: true } });
  return { seen, known: _min.guidelineVersion ?? 0 };
}

export const getGuideline = operation(contracts.getGuideline, async (ctx, input) => {
  const versions = await ctx.db.guideline.findMany({
    where: { projectId: ctx.project.id },
    select: { version: true, note: true, createdAt: true },
    orderBy: { version: 'desc' },
  });
  const newest = versions[0]?.version ?? 1;
  const version = input.version ?? newest;
  const { seen, known } = await reading(ctx);
  return {
    guideline: await findGuideline(ctx, version),
    previous: version > 1 ? await findGuideline(ctx, version - 1) : null,
    confirmed: seen >= newest,
    lastRead: known > 0 && known < newest ? await findGuideline(ctx, known) : null,
    versions: versions.map((each) => ({ ...each, createdAt: each.createdAt.toISOString() })),
    precedents: await precedents(ctx),
  };
});
