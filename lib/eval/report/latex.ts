import type { Report } from '@/lib/core/evaluation/report';
import { provenance, reportTables, type ReportTable } from '@/lib/core/evaluation/tables';
import { cellText, undefinedReasons } from './text';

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

function latexTable({ id, title, description, columns, keys, rows }: ReportTable): string {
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

/** Tables to `\input` into a document that loads booktabs. */
export function latexReport(report: Report): string {
  const comments = [
    'Needs \\usepackage{booktabs}.',
    ...provenance(report).map((fact) => fact.join(': ')),
    ...report.notes,
    ...report.warnings,
  ].map((comment) => `% ${comment.replace(/\p{Cc}/gu, ' ')}`);
  return `${[comments.join('\n'), ...reportTables(report).map(latexTable)].join('\n\n')}\n`;
}
