import * as contracts from '@/lib/core/api/dashboard';
import { findObstacles } from '@/lib/core/dashboard/obstacles';
import {
  closedRuns,
  countHiddenInSamples,
  countRows,
  OPEN_RUNS,
  outcomeShownSql,
  RUNS,
  UNFILTERED,
} from '../labels/visibility';
import { Prisma } from '../platform/db';
import { keptOperation } from '../platform/kept/kept-operation';
import { countDisputeKinds, IN_CORPUS } from './dashboard';
import { loadStaffing } from './staffing';

export const getProjectState = keptOperation(contracts.getProjectState, async (ctx) => {
  const { db, project } = ctx;
  const inProject = Prisma.sql`r."projectId" = ${project.id}`;
  // A success whose outcome is hidden counts as a failure does, or the count would give it away.
  const diagnosable = Prisma.sql`${inProject} AND r."exclusionReason" IS NULL
    AND NOT (r.outcome = 'succeeded' AND ${outcomeShownSql(project)})`;
  const answered = Prisma.sql`EXISTS (
    SELECT 1 FROM ${UNFILTERED.whatWasDiagnosed} d WHERE d."runId" = r.id AND NOT d.failed)`;
  const unreleasedSql = Prisma.sql`${IN_CORPUS} AND r."exclusionReason" IS NULL AND r.id NOT IN (
    SELECT unnest("labelledRuns") FROM "Release"
    WHERE "projectId" = ${project.id} AND digest IS NOT NULL AND "withdrawnAt" IS NULL)`;
  const [runs, undiagnosed, awaitingReviews, unreleased] = await Promise.all([
    countRows(db, RUNS, inProject),
    countRows(db, RUNS, Prisma.sql`${diagnosable} AND NOT ${answered}`),
    countRows(db, OPEN_RUNS, inProject),
    countRows(db, closedRuns(ctx), unreleasedSql),
  ]);
  const [diagnosed, staffing, kinds, newest] = await Promise.all([
    countRows(db, RUNS, Prisma.sql`${diagnosable} AND ${answered}`),
    loadStaffing(ctx),
    countDisputeKinds(ctx),
    db.release.findFirst({
      where: { projectId: project.id, digest: { not: null }, withdrawnAt: null },
      orderBy: { createdAt: 'desc' },
      select: { name: true, evaluations: { take: 1, select: { id: true } } },
    }),
  ]);
  const standing = { projectId: project.id, abandonedAt: null };
  const [samples, left] = await Promise.all([
    db.sample.count({ where: standing }),
    countHiddenInSamples(ctx),
  ]);
  return {
    sample: samples > 0 ? { left } : null,
    ...{ runs, undiagnosed, diagnosed, awaitingReviews, unreleased },
    obstacles: findObstacles({ ...staffing, reviewing: awaitingReviews > 0 }, project.policy),
    unclearGuideline: kinds.find(({ kind }) => kind === 'unclear_guideline')?.count ?? 0,
    unevaluatedRelease: newest?.evaluations.length === 0 ? newest.name : null,
  };
});
