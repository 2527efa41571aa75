import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { leadTimePlot, type Palette } from '@/lib/core/evaluation/lead-time-plot';
import type { Report } from '@/lib/core/evaluation/report';
import { rankedMethods } from '@/lib/core/evaluation/tables';
import { leadTimeHeight, type LeadTimeCurves } from '@/lib/core/evaluation/tables/curves';

const [ACCENT, MUTED] = ['var(--accent)', 'var(--muted)'];

export const LINE_COLOURS = {
  light: ['#1f5fbf', '#0b6e66', '#96500a', '#a82b74', '#4a6b10', '#524cc0', '#0c6887', '#6f5a48'],
  dark: ['#7fb0ff', '#5ccfc2', '#f0ae66', '#f593c8', '#a9cf66', '#aaa6ff', '#6cc6e8', '#ccb39d'],
};

function draw(label: string, options: Plot.PlotOptions) {
  const { document } = parseHTML('<!doctype html><html><body></body></html>');
  return Plot.plot({ document, ariaLabel: label, ...options });
}

const svg = (label: string, options: Plot.PlotOptions) => draw(label, options).outerHTML;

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

function curvesPlot(curves: LeadTimeCurves, palette: Palette, width: number) {
  const { x, y, ...rest } = leadTimePlot(curves, palette);
  return draw(curves.title, {
    ...rest,
    width,
    height: leadTimeHeight(curves),
    marginTop: 28,
    marginBottom: 42,
    marginLeft: 50,
    x: { ...x, labelAnchor: 'center', labelArrow: 'none' },
    y: { ...y, labelArrow: 'none' },
  });
}

export function leadTimeFigure(curves: LeadTimeCurves): string {
  const lines = LINE_COLOURS.light.map((_, at) => `var(--line-${at})`);
  return curvesPlot(curves, { lines, ink: 'currentColor' }, 900).outerHTML;
}

/** A file for a paper, with plain colours and no style sheet. */
export function leadTimeSvg(curves: LeadTimeCurves): string {
  const plot = curvesPlot(curves, { lines: LINE_COLOURS.light, ink: 'black' }, 680);
  plot.querySelector('style')?.remove();
  plot.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  plot.setAttribute('font-family', 'Helvetica, Arial, sans-serif');
  plot.setAttribute('font-size', '12');
  plot.setAttribute('style', 'background: white');
  return `${plot.outerHTML.replaceAll('"currentColor"', '"black"')}\n`;
}

/** With several seeds, their mean and range. With one, its figure and interval. */
export function learningCurvePlot(report: Report, method: string): string | null {
  const points = report.ablations
    .filter((row) => row.kind === 'size' && row.method === method && row.exact.value !== null)
    .map(({ exact, overSeeds, trainingRuns: runs }) => {
      const spread = overSeeds?.exact;
      return {
        runs,
        ...(spread ? { value: spread.mean, low: spread.min, high: spread.max } : exact),
      };
    });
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
