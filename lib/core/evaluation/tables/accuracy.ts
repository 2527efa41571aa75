import type { Report } from '../report';
import { byMethod, coverage, share, steps, type ReportTable } from './cells';

export function accuracyTable(report: Report): ReportTable {
  return {
    id: 'accuracy',
    title: 'Accuracy',
    description:
      `${coverage(report, true)} ` +
      'Same turn also counts another step of the same decision, and With alternatives a step that ' +
      'the label lists as equally defensible. False attribution is the share of successful runs ' +
      'on which a step was blamed.',
    ...byMethod(report, {
      Exact: (m) => share(m.exact),
      'Same turn': (m) => share(m.sameTurn),
      'With alternatives': (m) => share(m.withAlternatives),
      'Within 1': (m) => share(m.within1),
      'Top 3': (m) => share(m.top3),
      'False attribution': (m) => share(m.falseAttribution),
    }),
  };
}

export function detailTable(report: Report): ReportTable {
  return {
    id: 'detail',
    title: 'Near misses, actors and classes',
    description: `${coverage(report)} The distance is in steps, over those on which a step was named, and Class counts those whose label has one.`,
    ...byMethod(
      report,
      {
        'Within 3': (m) => share(m.within3),
        'Within 5': (m) => share(m.within5),
        'Top 5': (m) => share(m.top5),
        'Mean distance': (m) => steps(m.meanDistance),
        Actor: (m) => share(m.actor),
        Class: (m) => share(m.failureClass),
      },
      (m) => m.n,
    ),
  };
}
