import { z } from 'zod';
import { scanReport } from '@/lib/core/release/scan';
import { DEFAULT_SPLITS } from '@/lib/core/release/splits';
import { scanRelease } from '@/lib/formats/release/scan';
import { defineJob } from '../platform/jobs/define-job';
import { withSnapshot } from './snapshot';

export const releaseScanJob = defineJob({
  kind: 'release-scan',
  input: z.object({ projectId: z.number() }),
  run: (job, { projectId }) =>
    withSnapshot(
      { projectId, choices: { name: '', splits: DEFAULT_SPLITS }, job, passes: ['Scanning runs'] },
      async (snapshot) => scanReport((await scanRelease(snapshot)).hits()),
    ),
});
