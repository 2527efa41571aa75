import { plural } from '../../format';
import type { NamedStyle, Statistic } from '../../stats/statistic';
import type { MethodReport, Report } from '../report';

export type ReportCell =
  | { text: string; exact?: number }
  | { count: number }
  | { statistic: Statistic; style: NamedStyle };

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

export const share = (statistic: Statistic): ReportCell => ({ statistic, style: 'percent' });
export const steps = (statistic: Statistic): ReportCell => ({ statistic, style: 'steps' });
export const pValue = (p: number): ReportCell => ({
  text: p < 0.001 ? '<0.001' : p.toFixed(3),
  exact: p,
});

/** A table is pasted into a paper by itself, so its caption has to say which runs it counts. */
export function coverage({ data }: Report, withSuccessful = false): string {
  const successful = withSuccessful && data.successful;
  const others = successful ? `, and ${plural(successful, 'successful run')}` : '';
  return `On ${plural(data.decisive, 'run')} with a decisive label${others}.`;
}

/** The most accurate first. */
export function rankedMethods(report: Report): [string, MethodReport][] {
  return Object.entries(report.methods)
    .filter(([, method]) => !method.unlisted)
    .sort(([, a], [, b]) => b.hits - a.hits);
}

/** A row for each method that is `shown`. */
export function byMethod(
  report: Report,
  columns: Record<string, (method: MethodReport) => ReportCell>,
  shown: (method: MethodReport) => unknown = () => true,
): Pick<ReportTable, 'keys' | 'columns' | 'rows'> {
  return {
    keys: 1,
    columns: ['Method', ...Object.keys(columns)],
    rows: rankedMethods(report)
      .filter(([, method]) => shown(method))
      .map(([text, method]) => [{ text }, ...Object.values(columns).map((cell) => cell(method))]),
  };
}
