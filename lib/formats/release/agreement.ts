import { text } from 'node:stream/consumers';
import type { StepAgreement } from '@/lib/core/release/summary';
import { undefinedStatistic, type Statistic } from '@/lib/core/stats/statistic';
import { sha256 } from './folder';
import type { OpenRelease } from './read';

/** The datasheet's table of all blind pairs. It is empty if someone has edited the datasheet. */
async function datasheetTable({ manifest, open }: OpenRelease): Promise<string> {
  const datasheet = await open('README.md')
    .then(text)
    .catch(() => '');
  const listed = manifest.files.find(({ path }) => path === 'README.md');
  if (sha256(datasheet) !== listed?.sha256) return '';
  return /\n## Agreement\n\n.*\n\n### .*\n\n.*\n\n((?:\|.*\n)+)/.exec(datasheet)?.[1] ?? '';
}

function figureIn(table: string, row: string): Statistic {
  const pattern = `\\| ${row} \\| ([\\d.]+)% \\((?:([\\d.]+)% to ([\\d.]+)%|no interval), n = ([\\d,]+)\\)`;
  const [, percent, low, high, pairs] = new RegExp(pattern).exec(table) ?? [];
  if (!pairs) return undefinedStatistic('the release does not record this figure for all pairs');
  const n = Number(pairs.replaceAll(',', ''));
  const bound = (shown?: string) => (shown ? Math.round(Number(shown) * 10) / 1000 : null);
  // The datasheet rounds the share, but it is a whole number of pairs.
  const agreeing = Math.round((Number(percent) / 100) * n);
  return { value: agreeing / n, low: bound(low), high: bound(high), n };
}

/**
 * How often the project's reviewers agreed when the release was cut, on the runs that it leaves out
 * too. Early releases state that only in their datasheet.
 */
export async function projectAgreement(release: OpenRelease): Promise<StepAgreement> {
  if (release.manifest.stepAgreement) return release.manifest.stepAgreement;
  const table = await datasheetTable(release);
  return {
    exact: figureIn(table, 'Same step'),
    within1: figureIn(table, 'Within 1 step'),
    sameTurn: figureIn(table, 'Same turn'),
    withAlternatives: figureIn(table, 'With alternatives'),
  };
}
