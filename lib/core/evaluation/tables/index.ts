import { formatCount, plural } from '../../format';
import { formatStatistic } from '../../stats/statistic';
import type { Report } from '../report';
import { accuracyTable, detailTable } from './accuracy';
import type { ReportTable } from './cells';
import { baselineTables, comparisonsTable } from './comparisons';
import {
  ablationSeedsTable,
  ablationsTable,
  answersTable,
  costTable,
  leadTimeTable,
} from './curves';
import { annotatorsTable, classTable, fieldTables, labelNoiseTable, lengthTable } from './groups';
import { compoundTable, findingsTable, trailTable } from './sets';

export { rankedMethods, type ReportCell, type ReportTable } from './cells';
export { fieldTableId } from './groups';

/** In the order in which they are shown. */
const TABLES: ((report: Report) => ReportTable | ReportTable[])[] = [
  accuracyTable,
  detailTable,
  baselineTables,
  comparisonsTable,
  leadTimeTable,
  fieldTables,
  lengthTable,
  classTable,
  labelNoiseTable,
  annotatorsTable,
  compoundTable,
  findingsTable,
  trailTable,
  ablationsTable,
  ablationSeedsTable,
  costTable,
  answersTable,
];

/** What makes a figure other than it seems. Each caption says it, since a table is quoted alone. */
function caveats({
  shuffledLabels,
  derivedLabels,
  referenceGiven,
  gradingGiven,
}: Report): string[] {
  return [
    shuffledLabels && 'A control: the labels were shuffled.',
    derivedLabels > 0 &&
      `The decisive step of ${plural(derivedLabels, 'run')} is derived from findings.`,
    referenceGiven && 'Methods saw the reference answer.',
    gradingGiven && 'Methods saw the grading.',
  ].filter((caveat) => typeof caveat === 'string');
}

/** The tables that have something to show, the leaderboard first. */
export function reportTables(report: Report): ReportTable[] {
  return TABLES.flatMap((make) => make(report))
    .filter((table) => table.rows.length > 0)
    .map((table) => ({ ...table, description: [table.description, ...caveats(report)].join(' ') }));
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
