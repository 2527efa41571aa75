import * as contracts from '@/lib/core/api/diagnosis';
import { parseConstraints, readConstraints } from '@/lib/core/constraints/parse';
import { operation } from '../platform/operation';
import { showDiagnosis } from './evidence';

export const validateConstraints = operation(contracts.validateConstraints, async (_, { text }) => {
  const { set, problems = [] } = parseConstraints(text);
  return { constraints: set?.constraints.length ?? 0, problems };
});

export const listTrialRuns = operation(contracts.listTrialRuns, async ({ db, project }, input) => {
  const search = input.search.trim().toLowerCase();
  return db.$queryRaw<{ id: string; sourceId: string; task: string }[]>`
    SELECT r.digest AS id, left(r."sourceId", 40) AS "sourceId", left(r.task, 100) AS task
    FROM "Run" r
    WHERE r."projectId" = ${project.id} AND (r.digest = ${search}
      OR strpos(lower(r."sourceId"), ${search}) > 0 OR strpos(lower(r.task), ${search}) > 0)
    ORDER BY lower(r."sourceId") = ${search} DESC, r.id LIMIT 30`;
});

export const tryConstraints = operation(contracts.tryConstraints, (ctx, input) =>
  showDiagnosis(ctx, input, readConstraints(input.text)),
);
