import { formatValue } from '../../stats/statistic';
import type { Report } from '../report';
import {
  byMethod,
  coverage,
  rankedMethods,
  share,
  steps,
  type ReportCell,
  type ReportTable,
} from './cells';

export function leadTimeTable(report: Report): ReportTable {
  return {
    id: 'lead-time',
    title: 'Lead time',
    description:
      `${coverage(report, true)} ` +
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

/** What a lead-time plot shows: a line for each method, with a point for each threshold. */
export type LeadTimeCurves = {
  title: string;
  y: string;
  lines: { name: string; points: { x: number; y: number; title: string }[] }[];
};

export const LEAD_TIME_CAPTION =
  'A point for each confidence threshold. Further right is an earlier warning. The table has the intervals.';

/** Tall enough for the legend. */
export function leadTimeHeight({ lines }: LeadTimeCurves): number {
  return Math.max(380, 60 + 20 * lines.length);
}

/** Accuracy, then false alarms, where there is any to draw. A method is the same line in both. */
export function leadTimeCurves(report: Report): LeadTimeCurves[] {
  const methods = rankedMethods(report).filter(([, { leadTime }]) =>
    leadTime.some(({ committed }) => committed.value),
  );
  const plots = [
    { key: 'exact', title: 'Accuracy against lead time', y: 'Exact accuracy' },
    { key: 'falseAlarms', title: 'False alarms against lead time', y: 'False alarms' },
  ] as const;
  return plots.flatMap(({ key, ...words }) => {
    const lines = methods.map(([name, { leadTime }]) => ({
      name,
      points: leadTime.flatMap(
        ({ threshold, committed, lead: { value: x }, [key]: { value: y } }) =>
          committed.value && x !== null && y !== null
            ? { x, y, title: `${name} at threshold ${threshold}: ${formatValue(y, 'percent')}` }
            : [],
      ),
    }));
    return lines.some(({ points }) => points.length) ? { ...words, lines } : [];
  });
}

export function ablationsTable(report: Report): ReportTable {
  return {
    id: 'ablations',
    title: 'Ablations',
    description:
      'An arrow leads from what a method learnt on to what it was scored on. n counts the labelled runs that were scored.',
    keys: 3,
    columns: ['Varied', 'Setting', 'Method', 'Training runs', 'n', 'Exact', 'False attribution'],
    rows: report.ablations.map((row) => [
      { text: row.kind },
      { text: row.setting },
      { text: row.method },
      { count: row.trainingRuns },
      { count: row.exact.n },
      share(row.exact),
      share(row.falseAttribution),
    ]),
  };
}

export function ablationSeedsTable({ ablations }: Report): ReportTable {
  const percent = (value: number | null): ReportCell => ({
    text: formatValue(value, 'percent'),
    exact: value ?? undefined,
  });
  return {
    id: 'ablation-seeds',
    title: 'Ablations over seeds',
    description:
      'Exact accuracy and false attribution, with folds, subsets and initial weights drawn afresh ' +
      'for each seed. SD is the sample standard deviation. The runs stay the same, so the spread ' +
      'is not a confidence interval.',
    keys: 3,
    columns: [
      'Varied',
      'Setting',
      'Method',
      'Seeds',
      'Mean exact',
      'SD',
      'Lowest',
      'Highest',
      'Mean false attribution',
      'Its SD',
    ],
    rows: ablations.flatMap(({ kind, setting, method, overSeeds }) => {
      if (!overSeeds) return [];
      const { exact, falseAttribution: blamed } = overSeeds;
      const names = [kind, setting, method].map((text) => ({ text }));
      const figures = [exact.mean, exact.sd, exact.min, exact.max, blamed.mean, blamed.sd];
      const count = exact.values.filter((value) => value !== null).length;
      return [[...names, { count }, ...figures.map(percent)]];
    }),
  };
}

export function costTable(report: Report): ReportTable {
  return {
    id: 'cost',
    title: 'Accuracy and cost',
    description:
      'The mean cost of the answer on a finished run, without training or answers in flight. A ' +
      'reply from the cache counts at what it first took. Times vary between evaluations.',
    keys: 1,
    columns: ['Method', 'Exact', 'Tokens a run', 'Seconds a run', 'Runs with cached replies'],
    rows: rankedMethods(report).flatMap(([text, { exact, cost }]): ReportCell[][] => {
      if (!cost) return [];
      const amounts = [cost.tokens, cost.seconds].map((statistic): ReportCell => ({
        statistic,
        style: 'amount',
      }));
      return [[{ text }, share(exact), ...amounts, { count: cost.cachedRuns }]];
    }),
  };
}

export function answersTable(report: Report): ReportTable {
  return {
    id: 'answers',
    title: 'Runs without an answer, and tokens spent',
    description:
      'Abstained counts only runs with a decisive label. Tokens are what this evaluation spent in all, which leaves out replies from the cache.',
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
