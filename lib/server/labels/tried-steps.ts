import { withVerdicts, type TriedStep } from '@/lib/core/replay/tried-steps';
import { Prisma, type Row } from '../platform/db';
import { rerunsOf, type Viewer } from './visibility';

/** The `Tally` of those reruns `o` that meet a condition. */
export const tallySql = (which: Prisma.Sql): Prisma.Sql =>
  Prisma.sql`jsonb_build_object('reruns', count(*) FILTER (WHERE ${which}),
    'succeeded', count(*) FILTER (WHERE ${which} AND o.succeeded))`;

/**
 * The `changed` and `control` tallies of one change, as a table of one row. A null correction stands
 * for deciding the step afresh. A correction with no control of its own takes that of its step.
 */
export function contrastSql(
  viewer: Viewer,
  { run, step, correction }: Record<'run' | 'step' | 'correction', Prisma.Sql>,
): Prisma.Sql {
  const same = Prisma.sql`o.correction IS NOT DISTINCT FROM ${correction}`;
  const ownControl = Prisma.sql`o.arm = 'control' AND ${same}`;
  return Prisma.sql`LATERAL (
    SELECT ${tallySql(Prisma.sql`o.arm IN ('corrected', 'search') AND ${same}`)} AS changed,
      CASE WHEN bool_or(${ownControl}) THEN ${tallySql(ownControl)}
        ELSE ${tallySql(Prisma.sql`o.arm = 'control' AND o.correction IS NULL`)} END AS control
    FROM ${rerunsOf(viewer)} o WHERE o."runId" = ${run} AND o.step = ${step})`;
}

/** Each change that was tried on a run by replay, beside its control, in the order of the steps. */
export async function triedSteps(viewer: Viewer, run: Row.Run): Promise<TriedStep[]> {
  const contrast = contrastSql(viewer, {
    run: Prisma.sql`${run.id}`,
    step: Prisma.sql`c.step`,
    correction: Prisma.sql`c.correction`,
  });
  const tried = await viewer.db.$queryRaw<Omit<TriedStep, 'verdict'>[]>`
    SELECT c.step, left(c.correction ->> 'text', 300) AS text, tallies.*,
      CASE WHEN c.correction IS NULL THEN 'afresh'
        WHEN c.correction = ${JSON.stringify(run.finalLabel)}::jsonb -> 'correction' THEN 'final'
        ELSE 'correction' END AS change
    FROM (SELECT DISTINCT step, replay, correction FROM ${rerunsOf(viewer)} o
      WHERE "runId" = ${run.id} AND arm IN ('corrected', 'search')) c, ${contrast} tallies
    ORDER BY c.step, c.replay`;
  return withVerdicts(tried);
}
