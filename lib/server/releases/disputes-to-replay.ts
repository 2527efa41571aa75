import * as contracts from '@/lib/core/api/replays';
import { draftSchema } from '@/lib/core/labels/answer';
import type { Label } from '@/lib/core/labels/label';
import { jsonLine } from '@/lib/formats/release/folder';
import { replayContext } from '@/lib/formats/release/replay-line';
import { closedRuns, reviewsOf } from '../labels/visibility';
import { Prisma, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { readRuns, runSizes } from './read-runs';

type Review = Pick<Row.Review, 'runId' | 'answer' | 'origin' | 'assisted'>;

/** Only what a search tries, with nobody's name or reasons. */
function toLabel({ answer, origin, assisted }: Review): Label {
  const { verdict, steps, alternatives, correction } = draftSchema.parse(answer);
  const tried = { verdict, steps, alternatives, correction };
  return { ...tried, findings: [], origin, source: 'review', assisted };
}

/** A release leaves these runs out, and they are the ones on which an adjudicator needs evidence. */
export const exportDisputes = operation(contracts.exportDisputes, async (ctx) => {
  const { db, project } = ctx;
  const disputed = Prisma.sql`(SELECT * FROM ${closedRuns(ctx)} r WHERE r.state = 'disputed')`;
  const runs = await runSizes(db, disputed);
  await ctx.audit({ detail: { runs: runs.length } });

  async function* lines(): AsyncGenerator<string> {
    for await (const page of readRuns(db, disputed, runs)) {
      const reviews = await db.$queryRaw<Review[]>`
        SELECT "runId", answer, origin, assisted FROM ${reviewsOf(ctx)} l
        WHERE "runId" = ANY(${page.map(({ row }) => row.id)}::int[]) ORDER BY steps, answer::text`;
      for (const { row, run } of page) {
        const labels = reviews.filter(({ runId }) => runId === row.id).map(toLabel);
        // A project's policy can hide the rest, such as the outcome and the reference.
        const { run: id, ...context } = replayContext(run);
        yield jsonLine({
          id,
          ...context,
          outcome: 'unknown',
          source: run.source,
          steps: run.steps,
          labels,
        });
      }
    }
  }
  const fileName = `${project.slug}-disputes.jsonl`;
  return { fileName, mediaType: 'application/x-ndjson', body: lines() };
});
