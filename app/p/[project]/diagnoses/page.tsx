import { heavyPage } from '@/app/heavy-page';
import { DiagnosisWork } from '@/components/diagnoses/diagnosis-work';
import { Results } from '@/components/diagnoses/results';
import { listDiagnoses as contract } from '@/lib/core/api/diagnoses';
import { can } from '@/lib/core/protocol/permissions';
import { getDiagnosisStatus, listDiagnoses } from '@/lib/server/diagnosis';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { queryPage } from '../../../props';

export const metadata = { title: 'Diagnoses' };

const page = queryPage(contract.input.omit({ limit: true }), async (query) => {
  const { project, cursor: _cursor, ...filter } = query;
  const isLead = can((await load(getProject, { project })).roles, 'manage');
  // The jobs are read first, so that the results of one that shows as finished are all there.
  const status = isLead && (await load(getDiagnosisStatus, { project }));
  const results = await load(listDiagnoses, query);
  return (
    <>
      {status && <DiagnosisWork project={project} status={status} />}
      <Results {...{ project, filter, results, isLead }} />
    </>
  );
});

export default heavyPage(page);
