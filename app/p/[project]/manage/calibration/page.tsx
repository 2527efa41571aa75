import type { ReactNode } from 'react';
import { CalibrationPage } from '@/components/calibration/calibration-page';
import { listCalibrationRuns as contract } from '@/lib/core/api/calibration';
import { getCalibration, listCalibrationRuns } from '@/lib/server/campaigns';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { readQuery, type ProjectProps } from '../../../../props';

export const metadata = { title: 'Calibration' };

export default async function ManageCalibrationPage(props: ProjectProps): Promise<ReactNode> {
  const query = await readQuery(contract.input, props);
  const { project, purpose } = query;
  const [calibration, runs, { policy }] = await Promise.all([
    load(getCalibration, { project }),
    load(listCalibrationRuns, query),
    load(getProject, { project }),
  ]);
  return <CalibrationPage {...{ project, purpose, calibration, runs, policy }} />;
}
