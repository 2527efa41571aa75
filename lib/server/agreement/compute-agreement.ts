import { agreementReport } from '@/lib/core/agreement/report';
import type { Agreement } from '@/lib/core/api/agreement';
import { projectTaxonomies } from '../guidelines/current-guideline';
import type { Viewer } from '../labels/visibility';
import { loadCoverage } from './count-states';
import { loadRecords } from './load-records';

/** The whole report as this viewer may see it. It reads through `viewer.db`, so it can share a snapshot. */
export async function computeAgreement(viewer: Viewer): Promise<Agreement> {
  const [runs, coverage, taxonomies] = await Promise.all([
    loadRecords(viewer),
    loadCoverage(viewer),
    projectTaxonomies(viewer.db, viewer.project.id),
  ]);
  return { ...agreementReport(runs, taxonomies), ...coverage };
}
