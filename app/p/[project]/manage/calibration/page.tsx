import { heavyPage } from '@/app/heavy-page';
import { CalibrationPage } from '@/components/calibration/calibration-page';
import { listCalibrationRuns as contract } from '@/lib/core/api/calibration';
import { getCalibration, listCalibrationRuns } from '@/lib/server/campaigns';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { queryPage } from '../../../../props';

export const metadata = { title: 'Calibration' };

const page = queryPage(contract.input, async (query) => {
  const { project, purpose } = query;
  const [calibration, runs, { policy }] = await Promise.all([
    load(getCalibration, { project }),
    load(listCalibrationRuns, query),
    load(getProject, { project }),
  ]);
  return <CalibrationPage {...{ project, purpose, calibration, runs, policy }} />;
});

export default heavyPage(page);
