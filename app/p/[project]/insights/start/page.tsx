import { heavyPage } from '@/app/heavy-page';
import { JobProgress } from '@/components/api/job-progress';
import { LeftOut } from '@/components/diagnoses/results';
import { StartsView } from '@/components/insights/starts-view';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { getStarts as contract } from '@/lib/core/api/task-insights';
import { can } from '@/lib/core/protocol/permissions';
import { getDiagnosisStatus, listDiagnoses } from '@/lib/server/diagnosis';
import { getStarts } from '@/lib/server/insights';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { queryPage } from '../../../../props';

export const metadata = { title: 'Where failures start' };

const page = queryPage(contract.input, async (query) => {
  const { project, from: _from, ...filter } = query;
  const isLead = can((await load(getProject, { project })).roles, 'manage');
  // The jobs are read first, so that the results of one that shows as finished are all there.
  const jobs = isLead ? (await load(getDiagnosisStatus, { project })).jobs : [];
  const working = jobs.find(({ status }) => status === 'queued' || status === 'running');
  const starts = await load(getStarts, query);
  return (
    <>
      {working && (
        <Card title={`Diagnosing by ${working.methods.join(', ')}`}>
          <JobProgress project={project} job={working.id} />
        </Card>
      )}
      <Notice tone="danger">{jobs.find(({ status }) => status === 'failed')?.error}</Notice>
      <StartsView {...{ project, filter, starts }} mayDiagnose={isLead && !working} />
      {starts.leftOut.hidden > 0 && (
        <LeftOut project={project} results={await load(listDiagnoses, { project, limit: 1 })} />
      )}
    </>
  );
});

export default heavyPage(page);
