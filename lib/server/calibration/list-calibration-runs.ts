import * as contracts from '@/lib/core/api/calibration';
import { answerSchema } from '@/lib/core/labels/answer';
import { Prisma, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { cursorId, toPage } from '../platform/paging';
import { loadAttempts, score, servingSql, TRUSTED } from './trusted-label';

type Listed = Pick<Row.Run, 'id' | 'digest' | 'sourceId' | 'task' | 'trustedLabel'> & {
  from: string | null;
};

export const listCalibrationRuns = operation(contracts.listCalibrationRuns, async (ctx, input) => {
  const rows = await ctx.db.$queryRaw<Listed[]>`
    SELECT r.id, r.digest, r."sourceId", left(r.task, 300) AS task, r."trustedLabel", trusted."from"
    FROM "Run" r LEFT JOIN LATERAL ${TRUSTED} trusted ON TRUE
    WHERE ${servingSql(ctx, input.purpose)} AND r.id > ${cursorId(input.cursor) ?? 0}
    ORDER BY r.id LIMIT ${input.limit + 1}`;
  const ids = rows.map(({ id }) => id);
  const attempts = await loadAttempts(ctx, Prisma.sql`r.id = ANY(${ids}::int[])`);
  return toPage(rows, input.limit, (row) => ({
    ...row,
    ...score(attempts.filter(({ runId }) => runId === row.id)),
    id: row.digest,
    trusted: answerSchema.nullable().parse(row.trustedLabel),
  }));
});
