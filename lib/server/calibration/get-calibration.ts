import * as contracts from '@/lib/core/api/calibration';
import { trainingStanding } from '@/lib/core/protocol/calibration';
import type { Role } from '@/lib/core/protocol/permissions';
import { countBlindRuns } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { loadAttempts, score, servingSql } from './trusted-label';

type Result = contracts.Calibration['annotators'][number];

export const getCalibration = operation(contracts.getCalibration, async (ctx) => {
  const { db, project } = ctx;
  const [training, check] = [servingSql(ctx, 'training'), servingSql(ctx, 'check')];
  const count = async (where: Prisma.Sql): Promise<number> => {
    const [row] = await db.$queryRaw<{ count: number }[]>`
      SELECT count(*)::int FROM "Run" r WHERE ${where}`;
    return row?.count ?? 0;
  };
  const attempts = await loadAttempts(ctx, Prisma.sql`(${training} OR ${check})`);
  const members = await db.$queryRaw<{ id: string; name: string; roles: Role[]; due: number }[]>`
    SELECT u.id, u.name, m.roles::text[], (
      SELECT count(*)::int FROM "Run" r WHERE r.purpose = 'training' AND ${training}
        AND NOT r."everPinned"
        AND NOT EXISTS (SELECT 1 FROM "Review" v WHERE v."runId" = r.id AND v."userId" = u.id)
        AND NOT EXISTS (SELECT 1 FROM "Exposure" e WHERE e."runId" = r.id AND e."userId" = u.id)
      ) AS due
    FROM "Member" m JOIN "User" u ON u.id = m."userId"
    WHERE m."projectId" = ${project.id} AND 'annotator' = ANY(m.roles) ORDER BY u.name, u.id`;

  return {
    counts: {
      training: await count(training),
      check: await count(check),
      corpus: await count(servingSql(ctx, 'corpus')),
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
