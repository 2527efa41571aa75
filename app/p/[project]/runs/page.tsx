import type { ReactNode } from 'react';
import { z } from 'zod';
import { RunsPage } from '@/components/runs/runs-page';
import { listRuns as contract } from '@/lib/core/api/run-table';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { getRunFacets, listRuns } from '@/lib/server/runs';
import { readQuery, type ProjectProps } from '../../../props';

export const metadata = { title: 'Runs' };

const querySchema = contract.input.extend({
  limit: z.coerce.number().pipe(contract.input.shape.limit.unwrap()).optional(),
});

export default async function RunTablePage(props: ProjectProps): Promise<ReactNode> {
  const query = await readQuery(querySchema, props);
  const { project, sort, cursor, limit, ...filter } = query;
  const [page, facets, { roles, policy }] = await Promise.all([
    load(listRuns, query),
    load(getRunFacets, { project }),
    load(getProject, { project }),
  ]);
  return <RunsPage {...{ project, filter, sort, cursor, limit, page, facets, roles, policy }} />;
}
