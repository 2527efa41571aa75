import type { Report } from '@/lib/core/evaluation/report';
import {
  dataSummary,
  provenance,
  rankedMethods,
  reportTables,
  type ReportCell,
  type ReportTable,
} from '@/lib/core/evaluation/tables';
import { LEAD_TIME_CAPTION, leadTimeCurves } from '@/lib/core/evaluation/tables/curves';
import { cellText, undefinedReasons } from '@/lib/core/evaluation/tables/print';
import { accuracyPlot, leadTimeFigure, learningCurvePlot, LINE_COLOURS } from './plots';

const lineColours = (colours: string[]) => colours.map((c, at) => `--line-${at}: ${c}`).join('; ');

const STYLE = `
:root { color-scheme: light dark; --ink: #1c2128; --muted: #59636e; --line: #d8dee4; --page: #fff;
  --accent: #2458c6; --note: #fdf6e3; ${lineColours(LINE_COLOURS.light)} }
@media (prefers-color-scheme: dark) { :root { --ink: #e3e8ee; --muted: #9aa5b1; --line: #333b45;
  --page: #12161b; --accent: #7aa7ff; --note: #2b2513; ${lineColours(LINE_COLOURS.dark)} } }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, sans-serif }
main { max-width: 920px; margin: 0 auto; padding: 40px 24px }
h1 { font-size: 24px; margin: 0 0 8px } h2 { font-size: 17px; margin: 40px 0 2px }
p { margin: 4px 0 12px } p, dt, small, thead th { color: var(--muted) } a { color: var(--accent) }
nav { display: flex; flex-wrap: wrap; gap: 4px 16px }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; margin-bottom: 8px }
th, td { padding: 6px 10px; border-bottom: 1px solid var(--line); text-align: right; vertical-align: top }
th { font-weight: 500 } thead th { font-size: 12px; vertical-align: bottom }
.key { text-align: left; overflow-wrap: anywhere } td small { display: block; white-space: nowrap }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(380px, 1fr)); gap: 16px 24px }
figure svg { font-size: 12px } figure { margin: 0 0 12px } figcaption { font-weight: 500 } summary { cursor: pointer; margin: 8px 0 }
.warnings { background: var(--note); border-radius: 6px; padding: 10px 12px 10px 30px }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 4px 20px }
dd { margin: 0; overflow-wrap: anywhere }`;

/** A longer table starts folded. */
const MOST_OPEN_ROWS = 16;

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function each(tag: string, texts: string[]): string {
  return texts.map((text) => `<${tag}>${escape(text)}</${tag}>`).join('');
}

function definitions(pairs: [string, string][]): string {
  return `<dl>${pairs.map(([term, text]) => each('dt', [term]) + each('dd', [text])).join('')}</dl>`;
}

function htmlCell(cell: ReportCell, isKey: boolean): string {
  const { main, interval } = cellText(cell);
  if (isKey) return `<th scope="row" class="key">${escape(main)}</th>`;
  const detail = interval && 'statistic' in cell ? [`[${interval}] n = ${cell.statistic.n}`] : [];
  return `<td>${escape(main)}${each('small', detail)}</td>`;
}

function htmlTable({ columns, keys, rows }: ReportTable): string {
  const head = columns.map(
    (name, at) => `<th${at < keys ? ' class="key"' : ''}>${escape(name)}</th>`,
  );
  const body = rows.map(
    (row) => `<tr>${row.map((cell, at) => htmlCell(cell, at < keys)).join('')}</tr>`,
  );
  const table =
    `<table><thead><tr>${head.join('')}</tr></thead><tbody>${body.join('\n')}</tbody></table>` +
    each('small', [undefinedReasons(rows).join(' ')]);
  if (rows.length <= MOST_OPEN_ROWS) return table;
  return `<details><summary>Show the ${rows.length} rows</summary>${table}</details>`;
}

function figure(caption: string, plot: string): string {
  return `<figure>${each('figcaption', [caption])}${plot}</figure>`;
}

function plotsFor(id: string, report: Report): string {
  if (id === 'accuracy' && report.data.decisive) return `<figure>${accuracyPlot(report)}</figure>`;
  if (id === 'lead-time') {
    const figures = leadTimeCurves(report).map((each) => figure(each.title, leadTimeFigure(each)));
    return figures.length ? `${figures.join('')}<p>${LEAD_TIME_CAPTION}</p>` : '';
  }
  if (id !== 'ablations') return '';
  const figures = rankedMethods(report).flatMap(([name]) => {
    const plot = learningCurvePlot(report, name);
    return plot ? figure(name, plot) : [];
  });
  if (!figures.length) return '';
  const band = report.ablations[0]?.overSeeds
    ? 'the mean and range over seeds'
    : 'with 95% intervals';
  return `<p>Exact accuracy by training runs, ${band}.</p><div class="plots">${figures.join('')}</div>`;
}

/** One file with its plots inside. It runs no script and requests nothing. */
export function htmlReport(report: Report): string {
  const title = report.release ? `Evaluation of ${report.release.name}` : 'Evaluation';
  const tables = reportTables(report);
  const sections = tables.map(
    (table) =>
      `<section id="${table.id}">${each('h2', [table.title])}${each('p', [table.description])}` +
      `${plotsFor(table.id, report)}${htmlTable(table)}</section>`,
  );
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${each('title', [title])}<style>${STYLE}</style></head>
<body><main>${each('h1', [title])}${each('p', [dataSummary(report).join(' ')])}
${report.warnings.length ? `<ul class="warnings">${each('li', report.warnings)}</ul>` : ''}
<nav aria-label="Sections">${tables.map((t) => `<a href="#${t.id}">${escape(t.title)}</a>`).join('')}</nav>
${sections.join('\n')}
<h2>Methods</h2>${definitions(rankedMethods(report).map(([name, m]) => [name, m.description]))}
<h2>How these figures were made</h2><ul>${each('li', report.notes)}</ul>
${definitions(provenance(report))}
</main></body></html>
`;
}
