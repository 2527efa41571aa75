// "Check a sample": drawing runs at random, so that people's blind labels can correct a model's counts.
import { randomInt } from 'node:crypto';
import { getRunLabels } from '@/lib/core/api/labels';
import * as contracts from '@/lib/core/api/shares';
import { seededOrder } from '@/lib/core/batches/sample';
import { describeFigureFilter } from '@/lib/core/dashboard/figure-filter';
import { Refusal } from '@/lib/core/errors';
import { wantedValues } from '@/lib/core/run-table/keys';
import { diagnosedRuns, sampleFor, standingSamples, type Sample } from '../insights/sample-frame';
import { ASK_ACTION } from '../labels/assistance';
import { countedAnswers } from '../labels/counted-answers';
import { lockRuns } from '../labels/find-run';
import { settleRuns } from '../labels/settle-runs';
import { countRows, UNFILTERED } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { json, Prisma } from '../platform/db';
import { defineLargeChange } from '../platform/large-change';
import { operation } from '../platform/operation';
import { lockAlone } from '../platform/project-lock';
import { mayAskSql } from './change-runs';

const ALONE = { lock: 'alone' } as const;
const IN_TURN = { lock: 'turn' } as const;
const DONE = { ok: true } as const;

async function findSample(ctx: ProjectContext, id: number): Promise<Sample> {
  const sample = (await standingSamples(ctx)).find((each) => each.id === id);
  if (!sample)
    throw new Refusal('not_found', `This project has no sample ${id}, or it was abandoned.`);
  return sample;
}

/** Hides the runs that have no blind label yet. One from an earlier sample or a data set stands. */
async function hideRuns(ctx: ProjectContext, sample: Sample, ids: number[]): Promise<void> {
  const { db, project } = ctx;
  const elsewhere = Prisma.sql`hidden AND "sampleId" IN (
    SELECT id FROM "Sample" WHERE "projectId" = ${project.id} AND id <> ${sample.id})`;
  if (await countRows(db, UNFILTERED.whatWasSampled, elsewhere)) {
    throw new Refusal(
      'conflict',
      'Another sample is still being labelled. Finish or abandon it first.',
    );
  }
  await lockAlone(ctx);
  const these = Prisma.sql`s."sampleId" = ${sample.id} AND s."runId" = ANY(${ids}::int[]) AND s.answer IS NULL`;
  await db.$executeRaw`
    UPDATE "SampleRun" s SET answer = earlier.answer, "labelledAt" = earlier."labelledAt", seen = earlier.seen
    FROM ${UNFILTERED.resampling} earlier
    WHERE ${these} AND earlier."runId" = s."runId" AND earlier.answer IS NOT NULL`;
  await db.$executeRaw`
    UPDATE "SampleRun" s SET hidden = TRUE,
      seen = EXISTS (SELECT 1 FROM "Exposure" WHERE "runId" = s."runId")
        OR EXISTS (SELECT 1 FROM "AuditEntry" WHERE "runId" = s."runId" AND "userId" IS NOT NULL
          AND action IN (${getRunLabels.id}, ${ASK_ACTION}))
    WHERE ${these}
      AND s."runId" NOT IN (SELECT "runId" FROM ${(await countedAnswers(ctx)).byPeople} p WHERE blind)`;
}

/** Asks for the policy's reviews. A run that is in a batch already stays there. */
const askForReviews = defineLargeChange(
  'sample',
  async ({ db, project }, { batchId }: { batchId: number }, ids) => {
    const { reviewers } = project.policy;
    await lockRuns(db, ids);
    await db.$executeRaw`
    UPDATE "Run" r SET "batchId" = coalesce(r."batchId", ${batchId}),
      "reviewsWanted" = CASE WHEN r."closedAt" IS NULL AND ${mayAskSql(Prisma.sql`${reviewers}::int`)}
        THEN greatest(r."reviewsWanted", ${reviewers}::int) ELSE r."reviewsWanted" END
    WHERE r.id = ANY(${ids}::int[])`;
    await settleRuns(db, project, ids, { locked: true });
  },
);

async function queueRuns(ctx: ProjectContext, sample: Sample, ids: number[]): Promise<void> {
  const { db, project } = ctx;
  const name = `Random sample ${sample.id}`;
  const batch = await db.batch.upsert({
    where: { projectId_name: { projectId: project.id, name } },
    create: { projectId: project.id, name, recipe: { sample: sample.id, seed: sample.seed } },
    update: {},
  });
  await askForReviews(ctx, { batchId: batch.id }, ids);
}

/** Takes the next runs in the sample's order, or as many as are left. */
async function drawMore(ctx: ProjectContext, sample: Sample, size: number): Promise<void> {
  const next = await ctx.db.$queryRaw<{ runId: number; place: number }[]>`
    SELECT "runId", place FROM ${UNFILTERED.whatWasSampled} s
    WHERE "sampleId" = ${sample.id} AND place > ${sample.size} ORDER BY place LIMIT ${size}`;
  const last = next.at(-1);
  if (!last) throw new Refusal('conflict', 'Every run of this sample’s frame has been drawn.');
  const ids = next.map(({ runId }) => runId);
  await (ctx.project.exploratory ? hideRuns : queueRuns)(ctx, sample, ids);
  await ctx.db.sample.update({ where: { id: sample.id }, data: { size: last.place } });
  await ctx.audit({ detail: { sample: sample.id, runs: ids.length, seed: sample.seed } });
}

export const drawSample = operation(
  contracts.drawSample,
  async (ctx, { method, filter, size }) => {
    const { db, project } = ctx;
    const byClass =
      filter.class !== undefined || wantedValues(filter).some(([key]) => key === 'class');
    if (byClass || describeFigureFilter(filter).length > 0) {
      throw new Refusal(
        'invalid',
        'This filter can tell whoever labels the sample what to expect. Narrow the runs by their own fields, such as a tag or a benchmark.',
      );
    }
    if (sampleFor(await standingSamples(ctx), filter)) {
      throw new Refusal(
        'conflict',
        'These runs have a sample already. Enlarge it, or abandon it first.',
      );
    }
    const frame = await db.$queryRaw<{ key: number; id: string }[]>`
      SELECT id AS key, digest AS id FROM ${await diagnosedRuns(ctx, method, filter)} r`;
    if (frame.length === 0) {
      throw new Refusal('conflict', `"${method}" has diagnosed none of these runs.`);
    }
    // The caller does not choose the seed, which would be a way of picking the runs by hand.
    const seed = randomInt(2_000_000_000);
    const row = await db.sample.create({
      data: { projectId: project.id, method, filter: json(filter), seed, size: 0 },
    });
    const order = seededOrder(frame, `sample:${seed}`).map(({ key }) => key);
    await db.$executeRaw`
      INSERT INTO "SampleRun" ("sampleId", "runId", place)
      SELECT ${row.id}, id, place FROM unnest(${order}::int[]) WITH ORDINALITY AS frame(id, place)`;
    await drawMore(ctx, { ...row, filter }, size);
    return { sample: row.id };
  },
  IN_TURN,
);

export const enlargeSample = operation(
  contracts.enlargeSample,
  async (ctx, input) => {
    await drawMore(ctx, await findSample(ctx, input.sample), input.size);
    return DONE;
  },
  IN_TURN,
);

/** The start of a random order is a random sample too. Labels further on wait for an enlargement. */
export const stopSample = operation(
  contracts.stopSample,
  async (ctx, input) => {
    const { id } = await findSample(ctx, input.sample);
    const where = { sampleId: id, hidden: true };
    const [{ place }] = await ctx.db.$queryRaw<[{ place: number | null }]>`
      SELECT min(place) AS place FROM ${UNFILTERED.whatWasSampled} s WHERE "sampleId" = ${id} AND hidden`;
    if (place === null || !ctx.project.exploratory) {
      throw new Refusal('conflict', 'This sample has no hidden run to stop at.');
    }
    if (place === 1) throw new Refusal('conflict', 'Label its first run, or abandon the sample.');
    await ctx.db.sampleRun.updateMany({ where, data: { hidden: false } });
    await ctx.db.sample.update({ where: { id }, data: { size: place - 1 } });
    await ctx.audit({ detail: { sample: id, runs: place - 1 } });
    return DONE;
  },
  ALONE,
);

export const abandonSample = operation(
  contracts.abandonSample,
  async (ctx, input) => {
    const { id } = await findSample(ctx, input.sample);
    await ctx.db.sampleRun.updateMany({
      where: { sampleId: id, hidden: true },
      data: { hidden: false },
    });
    await ctx.db.sample.update({ where: { id }, data: { abandonedAt: new Date() } });
    await ctx.audit({ detail: { sample: id } });
    return DONE;
  },
  ALONE,
);
