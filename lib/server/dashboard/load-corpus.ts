import { POSITION_BINS, type CorpusCell } from '@/lib/core/dashboard/corpus';
import { closedSql, type Viewer } from '../labels/visibility';

/** Final labels, less those of controls. A step's position is (step - 1) / (steps - 1). */
export function loadCorpus(viewer: Viewer): Promise<CorpusCell[]> {
  return viewer.db.$queryRaw`
    SELECT r.benchmark, r.model, r."finalVerdict" AS verdict, r."finalClass" AS "failureClass",
      CASE WHEN r."finalVerdict" = 'decisive' THEN least(${POSITION_BINS - 1}::int,
        ${POSITION_BINS}::int * (r."finalStep" - 1) / greatest(1, r."stepCount" - 1)) END AS bin,
      count(*)::int
    FROM "Run" r
    WHERE ${closedSql(viewer)} AND r."finalVerdict" IS NOT NULL AND r.purpose <> 'control'
    GROUP BY 1, 2, 3, 4, 5`;
}
