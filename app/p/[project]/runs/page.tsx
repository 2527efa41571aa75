import { z } from 'zod';
import { heavyPage } from '@/app/heavy-page';
import { RunsPage } from '@/components/runs/runs-page';
import { listRuns as contract } from '@/lib/core/api/run-table';
import { keySchema } from '@/lib/core/run-table/keys';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { getRunFacets, groupRuns, listFilters, listRuns } from '@/lib/server/runs';
import { queryPage } from '../../../props';

export const metadata = { title: 'Runs' };

const querySchema = contract.input.extend({
  by: keySchema.optional(),
  limit: z.coerce.number().pipe(contract.input.shape.limit.unwrap()).optional(),
});

const page = queryPage(querySchema, async ({ by, ...query }) => {
  const { project, sort, cursor: _cursor, limit, ...filter } = query;
  const [page, facets, { roles, policy }, saved, groups] = await Promise.all([
    load(listRuns, query),
    load(getRunFacets, { project }),
    load(getProject, { project }),
    load(listFilters, { project }),
    by ? load(groupRuns, { project, ...filter, by }) : undefined,
  ]);
  return (
    <RunsPage
      {...{ project, filter, sort, limit, page, facets, roles, policy }}
      {...{ by, groups, saved }}
    />
  );
});

export default heavyPage(page);
