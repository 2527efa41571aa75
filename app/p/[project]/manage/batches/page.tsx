import { heavyPage } from '@/app/heavy-page';
import { BatchesPage } from '@/components/runs/batches-page';
import { listBatches } from '@/lib/server/campaigns';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { getRunFacets } from '@/lib/server/runs';
import { projectPage } from '../../../../props';

export const metadata = { title: 'Batches' };

const page = projectPage(async ({ project, query }) => {
  const [batches, facets, { policy }] = await Promise.all([
    load(listBatches, { project, cursor: query.cursor }),
    load(getRunFacets, { project }),
    load(getProject, { project }),
  ]);
  return <BatchesPage {...{ project, batches, facets, policy }} />;
});

export default heavyPage(page);
