import { RUNS } from '../labels/visibility';
import type { Reader } from '../platform/kept/kept-operation';
import { HAS_ALL_STEPS } from './read-steps';

/**
 * The `version` of a kept result that rests only on one run's task, tools and steps. Steps never
 * change, but an import can add facts to them, and undoing it takes those away.
 */
export function runVersion({ db, project }: Reader, { run }: { run: string }): Promise<unknown> {
  return db.$queryRaw`
    SELECT r.id, ${HAS_ALL_STEPS} AS whole, md5(r.task) AS task, md5(r.tools::text) AS tools,
      (SELECT count(*) || ' ' || coalesce(string_agg(DISTINCT "importId", ' '), '')
        FROM "StepFact" WHERE "runId" = r.id) AS facts
    FROM ${RUNS} r WHERE r."projectId" = ${project.id} AND r.digest = ${run}`;
}
