import { plural } from '../../format';
import type { Report } from '../report';
import { byMethod, rankedMethods, share, type ReportTable } from './cells';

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
  const marked = Object.values(report.methods)[0]?.findings.location.n ?? 0;
  return {
    id: 'findings',
    title: 'Findings',
    description:
      `On ${plural(marked, 'run')} with findings. ` +
      "Faultline's scores over every error marked in a run. They reward naming everything, so " +
      "each has its precision beside it. They do not compare with TRAIL's published figures.",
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

export function trailTable(report: Report): ReportTable {
  return {
    id: 'trail',
    title: "TRAIL's scores",
    description:
      "As TRAIL's script defines them. Unlike Findings, they compare span ids and not steps, do " +
      "not repair a category's spelling or map it from another taxonomy, and leave out a trace " +
      'with no usable prediction. A trace with no error scores 0 in both.',
    keys: 2,
    columns: ['Method', 'Benchmark', 'Traces', 'Left out', 'Location', 'Joint', 'Weighted F1'],
    rows: rankedMethods(report).flatMap(([method, { trail }]) => {
      if (!trail) return [];
      const apart = Object.entries(trail.byBenchmark);
      const all = apart.length > 1 ? [['All', trail] as const] : [];
      return [...all, ...apart].map(([benchmark, scores]) => [
        { text: method },
        { text: benchmark },
        { count: scores.answered },
        { count: scores.unanswered },
        ...[scores.location, scores.joint, scores.weightedF1].map(share),
      ]);
    }),
  };
}
