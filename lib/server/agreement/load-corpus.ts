import { POSITION_BINS, type CorpusCell } from '@/lib/core/dashboard/corpus';
import { closedRuns, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';

/** The run has a final label and is no control. */
export const IN_CORPUS = Prisma.sql`(r."finalVerdict" IS NOT NULL AND r.purpose <> 'control')`;

/** The tenth of the run that holds its decisive step, whose position is (step - 1) / (steps - 1). */
export const POSITION = Prisma.sql`CASE WHEN r."finalVerdict" = 'decisive'
  THEN least(${POSITION_BINS - 1}::int,
    ${POSITION_BINS}::int * (r."finalStep" - 1) / greatest(1, r."stepCount" - 1)) END`;

export function loadCorpus(viewer: Viewer): Promise<CorpusCell[]> {
  return viewer.db.$queryRaw`
    SELECT r.benchmark, r.model, r."finalVerdict" AS verdict, r."finalClass" AS "failureClass",
      ${POSITION} AS bin, count(*)::int
    FROM ${closedRuns(viewer)} r WHERE ${IN_CORPUS}
    GROUP BY 1, 2, 3, 4, 5`;
}
