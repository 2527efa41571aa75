import type { Report } from '@/lib/core/evaluation/report';
import { provenance, reportTables } from '@/lib/core/evaluation/tables';
import { latexFloats } from '@/lib/core/evaluation/tables/print';

/** LaTeX stops when more than a few dozen floats are waiting for a page. */
const MOST_WAITING = 16;

/** Tables to `\input` into a document that loads booktabs. */
export function latexReport(report: Report): string {
  const comments = [
    'Needs \\usepackage{booktabs}.',
    ...provenance(report).map((fact) => fact.join(': ')),
    ...report.notes,
    ...report.warnings,
  ].map((comment) => `% ${comment.replace(/\p{Cc}/gu, ' ')}`);
  const floats = reportTables(report)
    .flatMap(latexFloats)
    .map((float, at) => (at && at % MOST_WAITING === 0 ? `\\clearpage\n${float}` : float));
  return `${[comments.join('\n'), ...floats].join('\n\n')}\n`;
}
