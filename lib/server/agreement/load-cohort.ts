import { pairUp, presentCohorts, type Cohort } from '@/lib/core/agreement/cohorts';
import type { Comparison, Glossary } from '@/lib/core/agreement/records';
import type { Scope } from '@/lib/core/api/agreement';
import { Refusal } from '@/lib/core/errors';
import { can } from '@/lib/core/protocol/permissions';
import type { Viewer } from '../labels/visibility';
import { loadCoverage } from './count-states';
import { loadGlossary, loadRecords } from './load-records';

export async function loadCohort(
  viewer: Viewer,
  wanted: Cohort | undefined,
): Promise<{ scope: Scope; pairs: Comparison[]; glossary: Glossary }> {
  const [runs, coverage, glossary] = await Promise.all([
    loadRecords(viewer),
    loadCoverage(viewer),
    loadGlossary(viewer),
  ]);
  const all = pairUp(runs);
  const present = presentCohorts(all);
  // Controls or calibration never stand in for blind pairs unasked.
  const cohort = wanted ?? (all.blind.length > 0 ? present[0] : undefined) ?? 'blind';
  const cohorts = present.map((id) => ({ id, pairs: all[id].length }));
  const named = can(viewer.roles, 'manage');
  return { scope: { ...coverage, cohort, cohorts, named }, pairs: all[cohort], glossary };
}

/** To an adjudicator, reviewers are only ever A and B. */
export function requireNames({ roles }: Viewer): void {
  if (!can(roles, 'manage'))
    throw new Refusal('forbidden', 'Figures by reviewer need the lead role.');
}
