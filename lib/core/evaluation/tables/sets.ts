import type { Report } from '../report';
import { byMethod, share, type ReportTable } from './cells';

export function compoundTable(report: Report): ReportTable {
  return {
    id: 'compound',
    title: 'Compound runs',
    description: 'Runs with several independently sufficient steps. A hit names any of them.',
    ...byMethod(
      report,
      {
        Hit: (m) => share(m.compound.hit),
        Precision: (m) => share(m.compound.precision),
        Recall: (m) => share(m.compound.recall),
      },
      (m) => m.compound.hit.n,
    ),
  };
}

export function findingsTable(report: Report): ReportTable {
  return {
    id: 'findings',
    title: 'Findings',
    description:
      "TRAIL's scores over every error marked in a run. They reward naming everything, so each " +
      'has its precision beside it.',
    ...byMethod(
      report,
      {
        Location: (m) => share(m.findings.location),
        'Location precision': (m) => share(m.findings.locationPrecision),
        Joint: (m) => share(m.findings.joint),
        'Joint precision': (m) => share(m.findings.jointPrecision),
        'Category F1': (m) => share(m.findings.categoryF1),
        'Category precision': (m) => share(m.findings.categoryPrecision),
      },
      (m) => m.findings.location.n,
    ),
  };
}
