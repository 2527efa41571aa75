import type { Report } from '../report';
import { byMethod, rankedMethods, share, steps, type ReportTable } from './cells';

export function leadTimeTable(report: Report): ReportTable {
  return {
    id: 'lead-time',
    title: 'Lead time',
    description:
      'Each run is replayed step by step, and the first answer that reaches the threshold counts. ' +
      'A run with no such answer has 0 steps left.',
    keys: 2,
    columns: [
      'Method',
      'Threshold',
      'Committed',
      'Exact',
      'Steps left',
      'Steps left when right',
      'False alarms',
    ],
    rows: rankedMethods(report).flatMap(([text, method]) =>
      method.leadTime.map((point) => [
        { text },
        { text: point.threshold.toFixed(1) },
        share(point.committed),
        share(point.exact),
        steps(point.lead),
        steps(point.leadWhenRight),
        share(point.falseAlarms),
      ]),
    ),
  };
}

export function ablationsTable(report: Report): ReportTable {
  return {
    id: 'ablations',
    title: 'Ablations',
    description: 'An arrow leads from what a method learnt on to what it was scored on.',
    keys: 3,
    columns: ['Varied', 'Setting', 'Method', 'Training runs', 'Exact', 'False attribution'],
    rows: report.ablations.map((row) => [
      { text: row.kind },
      { text: row.setting },
      { text: row.method },
      { count: row.trainingRuns },
      share(row.exact),
      share(row.falseAttribution),
    ]),
  };
}

export function answersTable(report: Report): ReportTable {
  return {
    id: 'answers',
    title: 'Runs without an answer, and cost',
    description: 'Replies from the cache cost no tokens.',
    ...byMethod(
      report,
      {
        Abstained: (m) => ({ count: m.abstained }),
        Unusable: (m) => ({ count: m.unusable }),
        Missing: (m) => ({ count: m.missing }),
        Windowed: (m) => ({ count: m.windowed }),
        Requests: (m) => ({ count: m.usage?.requests ?? 0 }),
        Cached: (m) => ({ count: m.usage?.cached ?? 0 }),
        Tokens: (m) => ({ count: m.usage ? m.usage.promptTokens + m.usage.replyTokens : 0 }),
      },
      (m) => m.abstained || m.unusable || m.missing || m.usage,
    ),
  };
}
