import { formatCount, plural } from '../format';
import { formatStatistic, type Statistic } from '../stats/statistic';
import type { MethodReport, Report, Slice } from './report';

export type ReportCell =
  | { text: string; exact?: number }
  | { count: number }
  | { statistic: Statistic; style: 'percent' | 'steps' };

/** One description of each table, from which the terminal, the files and the app draw theirs. */
export type ReportTable = {
  id: string;
  title: string;
  description: string;
  columns: string[];
  /** The first `keys` cells of a row say what the row is. */
  keys: number;
  rows: ReportCell[][];
};

const share = (statistic: Statistic): ReportCell => ({ statistic, style: 'percent' });
const steps = (statistic: Statistic): ReportCell => ({ statistic, style: 'steps' });
const pValue = (p: number): ReportCell => ({ text: p < 0.001 ? '<0.001' : p.toFixed(3), exact: p });

/** The most accurate first. */
export function rankedMethods(report: Report): [string, MethodReport][] {
  return Object.entries(report.methods).sort(([, a], [, b]) => b.hits - a.hits);
}

/** The tables that have something to show, the leaderboard first. */
export function reportTables(report: Report): ReportTable[] {
  const methods = rankedMethods(report);

  const byMethod = (
    columns: Record<string, (method: MethodReport) => ReportCell>,
    shown: (method: MethodReport) => unknown = () => true,
  ) => ({
    keys: 1,
    columns: ['Method', ...Object.keys(columns)],
    rows: methods
      .filter(([, method]) => shown(method))
      .map(([text, method]) => [{ text }, ...Object.values(columns).map((cell) => cell(method))]),
  });

  const bySlice = (heading: string, slices: (method: MethodReport) => Slice[]) => ({
    keys: 2,
    columns: [heading, 'Method', 'Exact', 'Within 1'],
    rows: methods
      .flatMap(([text, method]) => slices(method).map((slice, at) => ({ text, at, ...slice })))
      .filter(({ exact }) => exact.n > 0)
      .sort((a, b) => a.at - b.at)
      .map(({ name, text, exact, within1 }) => [
        { text: name },
        { text },
        share(exact),
        share(within1),
      ]),
  });

  const annotators = bySlice('Annotator', (method) => method.byAnnotator);
  const { exact, within1 } = report.humanAgreement;
  const yardstick = [{ text: 'Any' }, { text: 'another annotator' }, share(exact), share(within1)];

  const tables: ReportTable[] = [
    {
      id: 'accuracy',
      title: 'Accuracy',
      description:
        'Same turn also counts another step of the same decision, and With alternatives a step that ' +
        'the label lists as equally defensible. False attribution is the share of successful runs ' +
        'on which a step was blamed.',
      ...byMethod({
        Exact: (m) => share(m.exact),
        'Same turn': (m) => share(m.sameTurn),
        'With alternatives': (m) => share(m.withAlternatives),
        'Within 1': (m) => share(m.within1),
        'Top 3': (m) => share(m.top3),
        'False attribution': (m) => share(m.falseAttribution),
      }),
    },
    {
      id: 'detail',
      title: 'Near misses, actors and classes',
      description: 'The distance is in steps, over the runs on which a step was named.',
      ...byMethod(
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
    },
    {
      id: 'comparisons',
      title: 'Paired comparisons',
      description:
        "A's exact accuracy less B's on the same runs. The p values are corrected by Holm's " +
        'method over all pairs; the intervals are not.',
      keys: 2,
      columns: ['A', 'B', 'Difference', 'Only A', 'Only B', 'McNemar p', 'Bootstrap p'],
      rows: report.comparisons.map((pair) => [
        { text: pair.a },
        { text: pair.b },
        share(pair.difference),
        { count: pair.onlyA },
        { count: pair.onlyB },
        pValue(pair.mcnemarHolm),
        pValue(pair.bootstrapHolm),
      ]),
    },
    {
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
      rows: methods.flatMap(([text, method]) =>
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
    },
    {
      id: 'length',
      title: 'By run length',
      description: 'Longer runs have more steps to choose from.',
      ...bySlice('Length', (method) => method.byLength),
    },
    {
      id: 'class',
      title: 'By failure class',
      description: 'By the class of the label, largest first.',
      ...bySlice('Class', (method) => method.byClass),
    },
    {
      id: 'annotators',
      title: "Against each annotator's own label",
      description: 'The first row is the yardstick: how often two annotators name the same step.',
      ...annotators,
      rows: exact.n > 0 ? [yardstick, ...annotators.rows] : [],
    },
    {
      id: 'compound',
      title: 'Compound runs',
      description: 'Runs with several independently sufficient steps. A hit names any of them.',
      ...byMethod(
        {
          Hit: (m) => share(m.compound.hit),
          Precision: (m) => share(m.compound.precision),
          Recall: (m) => share(m.compound.recall),
        },
        (m) => m.compound.hit.n,
      ),
    },
    {
      id: 'findings',
      title: 'Findings',
      description:
        "TRAIL's scores over every error marked in a run. They reward naming everything, so each " +
        'has its precision beside it.',
      ...byMethod(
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
    },
    {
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
    },
    {
      id: 'answers',
      title: 'Runs without an answer, and cost',
      description: 'Replies from the cache cost no tokens.',
      ...byMethod(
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
    },
  ];
  return tables.filter((table) => table.rows.length > 0);
}

/** A sentence on the runs, then one on each yardstick that is defined. */
export function dataSummary({ data, chance, humanAgreement }: Report): string[] {
  const yardsticks = [
    ['A uniform guess is expected to score', chance],
    ['Two annotators name the same step on', humanAgreement.exact],
    ['Their steps are in the same turn on', humanAgreement.sameTurn],
  ] as const;
  return [
    `${plural(data.runs, 'run')} of ${plural(data.tasks, 'task')}: ${formatCount(data.decisive)} ` +
      `decisive, ${formatCount(data.compound)} compound, ${formatCount(data.successful)} successful.`,
    ...yardsticks
      .filter(([, statistic]) => statistic.value !== null)
      .map(([words, statistic]) => `${words} ${formatStatistic(statistic, 'percent')}.`),
  ];
}

/** What is needed to make the same figures again. */
export function provenance({ seed, versions, release, data }: Report): [string, string][] {
  const released: [string, string][] = release
    ? [
        ['Release', release.name],
        ['Release digest', release.digest],
      ]
    : [];
  return [
    ...released,
    ['Data digest', data.digest],
    ['Seed', String(seed)],
    ['Faultline', versions.faultline],
    ['Node', versions.node],
  ];
}
