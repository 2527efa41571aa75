// How a table's cells are printed, and a table as LaTeX. The browser uses these too.
import { formatCount } from '../../format';
import { formatValue } from '../../stats/statistic';
import type { ReportCell, ReportTable } from './cells';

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

/** Each reason for a figure with no value, said once. */
export function undefinedReasons(rows: ReportCell[][]): string[] {
  const reasons = new Set(
    rows.flat().flatMap((cell) => ('statistic' in cell && cell.statistic.reason) || []),
  );
  return reasons.size ? [`A dash stands where ${[...reasons].join(', or ')}.`] : [];
}

const SPELT_OUT: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  // After a line break, LaTeX takes a leading bracket or star as an option.
  '[': '{[}',
  '*': '{*}',
  '→': '$\\rightarrow$',
};

function escapeLatex(text: string): string {
  return text
    .replace(/\p{Cc}/gu, ' ')
    .replace(/[\\~^<>|[*→&%$#_{}]/g, (sign) => SPELT_OUT[sign] ?? `\\${sign}`);
}

/** For a document that loads booktabs. */
export function latexTable({ id, title, description, columns, keys, rows }: ReportTable): string {
  const line = (cells: string[]) => `${cells.join(' & ')} \\\\`;
  const body = rows.map((row) =>
    row
      .map(cellText)
      .map(
        ({ main, interval }) =>
          escapeLatex(main) + (interval ? ` {\\scriptsize [${interval}]}` : ''),
      ),
  );
  const caption = [`${title}.`, description, ...undefinedReasons(rows)].join(' ');
  return [
    '\\begin{table}',
    '\\centering\\small',
    `\\caption{${escapeLatex(caption)}}`,
    `\\label{tab:faultline-${id}}`,
    `\\begin{tabular}{${'l'.repeat(keys)}${'r'.repeat(columns.length - keys)}}`,
    '\\toprule',
    line(columns.map(escapeLatex)),
    '\\midrule',
    ...body.map(line),
    '\\bottomrule',
    '\\end{tabular}',
    '\\end{table}',
  ].join('\n');
}
