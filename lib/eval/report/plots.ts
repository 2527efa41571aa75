import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { MethodReport, Report } from '@/lib/core/evaluation/report';
import { rankedMethods } from '@/lib/core/evaluation/tables';

const [ACCENT, ALARM, MUTED] = ['var(--accent)', 'var(--alarm)', 'var(--muted)'];

function svg(label: string, options: Plot.PlotOptions): string {
  const { document } = parseHTML('<!doctype html><html><body></body></html>');
  return Plot.plot({ document, ariaLabel: label, ...options }).outerHTML;
}

const share = { tickFormat: '.0%', ticks: 5, grid: true, nice: true, zero: true };

/** Small plots share one scale, so that methods can be compared by eye. */
const PANEL = {
  width: 440,
  height: 260,
  marginBottom: 42,
  marginLeft: 44,
  y: { ...share, label: null, domain: [0, 1] },
};

/** Each method's exact accuracy with its interval, between chance and the annotators. */
export function accuracyPlot(report: Report): string {
  const rows = rankedMethods(report).map(([name, { exact }]) => ({ name, ...exact }));
  const lines = [
    { name: 'uniform guess', value: report.chance.value },
    { name: 'two annotators', value: report.humanAgreement.exact.value },
  ].filter((line) => line.value !== null);
  return svg('Exact accuracy of each method, with 95% intervals', {
    width: 900,
    height: 70 + 28 * rows.length,
    marginLeft: 150,
    marginTop: 26,
    marginBottom: 42,
    marginRight: 50,
    x: { ...share, label: 'Exact accuracy' },
    y: { label: null, domain: rows.map((row) => row.name), tickSize: 0 },
    marks: [
      Plot.ruleX(lines, { x: 'value', stroke: MUTED, strokeDasharray: '4 3' }),
      Plot.text(lines, { x: 'value', text: 'name', frameAnchor: 'top', dy: -16, fill: MUTED }),
      Plot.ruleY(rows, { y: 'name', x1: 'low', x2: 'high', stroke: ACCENT, strokeWidth: 2 }),
      Plot.dot(rows, { y: 'name', x: 'value', fill: ACCENT, r: 4.5 }),
    ],
  });
}

/** Accuracy and false alarms against lead time, one point a threshold, under the post-hoc figure. */
export function leadTimePlot(name: string, method: MethodReport): string | null {
  const points = method.leadTime
    .filter((point) => point.committed.value)
    .map(({ threshold, lead, exact, falseAlarms }) => ({
      ...exact,
      title: `Threshold ${threshold}`,
      lead: lead.value,
      alarms: falseAlarms.value,
    }));
  if (!points.length) return null;
  const alarmed = points.filter((point) => point.alarms !== null);
  return svg(`Accuracy against lead time for ${name}`, {
    ...PANEL,
    x: { label: 'Mean steps left at the first commitment', zero: true, nice: true, ticks: 5 },
    marks: [
      Plot.ruleY([method.exact.value], { stroke: MUTED, strokeDasharray: '4 3' }),
      Plot.line(alarmed, { x: 'lead', y: 'alarms', stroke: ALARM }),
      Plot.dot(alarmed, {
        x: 'lead',
        y: 'alarms',
        fill: ALARM,
        symbol: 'triangle',
        title: 'title',
      }),
      Plot.ruleX(points, { x: 'lead', y1: 'low', y2: 'high', stroke: ACCENT, strokeOpacity: 0.35 }),
      Plot.line(points, { x: 'lead', y: 'value', stroke: ACCENT }),
      Plot.dot(points, { x: 'lead', y: 'value', fill: ACCENT, title: 'title' }),
    ],
  });
}

export function learningCurvePlot(report: Report, method: string): string | null {
  const points = report.ablations
    .filter((row) => row.kind === 'size' && row.method === method && row.exact.value !== null)
    .map((row) => ({ ...row.exact, runs: row.trainingRuns }));
  if (!points.length) return null;
  return svg(`Accuracy against training runs for ${method}`, {
    ...PANEL,
    x: { label: 'Training runs', zero: true, nice: true, ticks: 5 },
    marks: [
      Plot.areaY(points, { x: 'runs', y1: 'low', y2: 'high', fill: ACCENT, fillOpacity: 0.12 }),
      Plot.line(points, { x: 'runs', y: 'value', stroke: ACCENT, marker: 'dot' }),
    ],
  });
}
