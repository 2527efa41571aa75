import * as contracts from '@/lib/core/api/calibration';
import { answerSchema } from '@/lib/core/labels/answer';
import { trainingStanding } from '@/lib/core/protocol/calibration';
import type { Role } from '@/lib/core/protocol/permissions';
import { withRunNames } from '../labels/run-names';
import { countBlindRuns, countRows, UNFILTERED, visibleRuns } from '../labels/visibility';
import { Prisma, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { cursorId, toPage } from '../platform/paging';
import { loadTraining } from '../reviews/training';
import { loadAttempts, score, servesSql, TRUSTED } from './set-calibration';

type Result = contracts.Calibration['annotators'][number];

export const getCalibration = operation(contracts.getCalibration, async (ctx) => {
  const { db, project } = ctx;
  const runs = visibleRuns(ctx);
  const [training, check] = [servesSql('training'), servesSql('check')];
  const attempts = await loadAttempts(ctx, Prisma.sql`(${training} OR ${check})`);
  const members = await db.$queryRaw<{ id: string; name: string; roles: Role[]; due: number }[]>`
    SELECT u.id, u.name, m.roles::text[], (
      SELECT count(*)::int FROM ${runs} r WHERE r.purpose = 'training' AND ${training}
        AND NOT r."everPinned"
        AND NOT EXISTS (SELECT 1 FROM ${UNFILTERED.whoReviewed} v
          WHERE v."runId" = r.id AND v."userId" = u.id)
        AND NOT EXISTS (SELECT 1 FROM "Exposure" e WHERE e."runId" = r.id AND e."userId" = u.id)
      ) AS due
    FROM "Member" m JOIN "User" u ON u.id = m."userId"
    WHERE m."projectId" = ${project.id} AND 'annotator' = ANY(m.roles) ORDER BY u.name, u.id`;

  return {
    counts: {
      training: await countRows(db, runs, training),
      check: await countRows(db, runs, check),
      corpus: await countRows(db, runs, servesSql('corpus')),
    },
    blindRuns: await countBlindRuns(ctx),
    annotators: members.map(({ id, name, roles, due }) => {
      const on = (purpose: contracts.CalibrationPurpose): Result['checks'] =>
        score(attempts.filter((each) => each.userId === id && each.purpose === purpose));
      const done = on('training');
      const round = { ...done, total: done.answered + due };
      return {
        ...{ id, name, training: round, checks: on('check') },
        standing: trainingStanding(roles, round, project.policy.passMark),
      };
    }),
  };
});

type Listed = Pick<Row.Run, 'id' | 'digest' | 'sourceId' | 'task' | 'trustedLabel'> & {
  from: string | null;
};

export const listCalibrationRuns = operation(contracts.listCalibrationRuns, async (ctx, input) => {
  const rows = await ctx.db.$queryRaw<Listed[]>`
    SELECT r.id, r.digest, r."sourceId", left(r.task, 300) AS task, r."trustedLabel", trusted."from"
    FROM ${visibleRuns(ctx)} r LEFT JOIN LATERAL ${TRUSTED} trusted ON TRUE
    WHERE ${servesSql(input.purpose)} AND r.id > ${cursorId(input.cursor) ?? 0}
    ORDER BY r.id LIMIT ${input.limit + 1}`;
  const ids = rows.map(({ id }) => id);
  const attempts = await loadAttempts(ctx, Prisma.sql`r.id = ANY(${ids}::int[])`);
  return toPage(await withRunNames(ctx, rows, 'digest'), input.limit, (row) => ({
    ...row,
    ...score(attempts.filter(({ runId }) => runId === row.id)),
    id: row.digest,
    trusted: answerSchema.nullable().parse(row.trustedLabel),
  }));
});

export const getTraining = operation(contracts.getTraining, loadTraining);
