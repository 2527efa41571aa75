import type { ReportCell } from '@/lib/core/evaluation/tables';
import { formatCount } from '@/lib/core/format';
import { formatValue } from '@/lib/core/stats/statistic';

/** A cell as it is printed: its main text, and its interval when it has one. */
export function cellText(cell: ReportCell): { main: string; interval?: string } {
  if ('text' in cell) return { main: cell.text.replace(/\p{Cc}/gu, ' ') };
  if ('count' in cell) return { main: formatCount(cell.count) };
  const { value, low, high } = cell.statistic;
  const bound = (number: number) => formatValue(number, cell.style).replace('%', '');
  const main = formatValue(value, cell.style);
  return low === null || high === null
    ? { main }
    : { main, interval: `${bound(low)}, ${bound(high)}` };
}

/** Each reason for an undefined figure, said once. */
export function undefinedReasons(rows: ReportCell[][]): string[] {
  const reasons = new Set(
    rows.flat().flatMap((cell) => ('statistic' in cell && cell.statistic.reason) || []),
  );
  return reasons.size ? [`A figure is undefined where ${[...reasons].join(', or ')}.`] : [];
}
