import type { Report } from '@/lib/core/evaluation/report';
import { provenance, reportTables } from '@/lib/core/evaluation/tables';
import { latexTable } from '@/lib/core/evaluation/tables/print';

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
