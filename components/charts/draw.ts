import * as Plot from '@observablehq/plot';
import { leadTimePlot } from '@/lib/core/evaluation/lead-time-plot';
import { formatCount } from '@/lib/core/format';
import { chartHeight, WAYS, type ChartSpec } from './chart-spec';

type Of<Kind> = Extract<ChartSpec, { kind: Kind }>;

const ACCENT = 'var(--color-accent)';
const INK = 'var(--color-ink)';
const RULE = 'var(--color-line-strong)';
// Written out, since the style sheet keeps only the colours that it finds named.
const LINES = [
  'var(--color-actor-1)',
  'var(--color-actor-2)',
  'var(--color-actor-3)',
  'var(--color-actor-4)',
  'var(--color-actor-5)',
  'var(--color-actor-6)',
  'var(--color-actor-7)',
  'var(--color-actor-8)',
];
const LINKED = { title: 'title', href: 'href' };
const SHARES = { domain: [0, 1], tickFormat: '.0%', ticks: 5, grid: true };
const LONGEST_NAME = 42;

const largest = (values: number[]) => values.reduce((a, b) => Math.max(a, b), 1);

/** An axis of whole numbers, with no tick between two of them. */
function whole(most: number) {
  return { ticks: Math.min(most, 6), tickFormat: ',d', grid: true };
}

/** An axis of rows by index, since two rows may share a name. */
function rows(names: string[]) {
  const short = names.map((name) =>
    name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name,
  );
  return {
    margin: 28 + 6.4 * largest(short.map((name) => name.length)),
    scale: {
      domain: names.map((_, at) => at),
      tickFormat: (at: number) => short[at] ?? '',
      tickSize: 0,
      label: null,
    },
  };
}

const index = (_: unknown, at: number) => at;

function scatter({ x, y, data }: Of<'scatter'>): Plot.PlotOptions {
  const most = largest(data.flatMap((dot) => [dot.x, dot.y])) + 1;
  const heaviest = largest(data.map((dot) => dot.count));
  const axis = { domain: [0, most], ...whole(most) };
  return {
    x: { ...axis, label: x },
    y: { ...axis, label: y },
    r: {
      domain: [0, heaviest],
      range: [heaviest > 25 ? 1.5 : 0, Math.min(11, 4 * Math.sqrt(heaviest))],
    },
    marks: [
      Plot.line(
        [
          [0, 0],
          [most, most],
        ],
        { stroke: RULE, strokeDasharray: '4 3' },
      ),
      Plot.dot(data, { x: 'x', y: 'y', r: 'count', fill: ACCENT, fillOpacity: 0.55, ...LINKED }),
    ],
  };
}

/** Those of the dates, which are in order, whose labels do not run into each other. */
function spacedDates(dates: Date[], width: number): Date[] {
  const span = Number(dates.at(-1)) - Number(dates[0]);
  const gap = (span * 56) / (width - 104);
  const kept: Date[] = [];
  for (const date of dates) {
    if (Number(date) - Number(kept.at(-1) ?? -Infinity) >= gap) kept.push(date);
  }
  return kept;
}

function curve({ x, y, data }: Of<'curve'>, width: number): Plot.PlotOptions {
  const dated = typeof data[0]?.x === 'string';
  const points = data
    .map((point) => ({ ...point, ...point.share, x: dated ? new Date(point.x) : point.x }))
    .filter((point) => point.value !== null);
  const band = { x: 'x', y1: 'low', y2: 'high' };
  return {
    x: {
      label: x,
      inset: 12,
      ...(dated && {
        tickFormat: '%-d %b',
        ticks: spacedDates(
          points.map((point) => new Date(point.x)),
          width,
        ),
      }),
    },
    y: { ...SHARES, label: y },
    marks: [
      dated
        ? Plot.ruleX(points, { ...band, stroke: ACCENT, strokeOpacity: 0.35, strokeWidth: 3 })
        : Plot.areaY(points, { ...band, fill: ACCENT, fillOpacity: 0.14 }),
      Plot.line(points, { x: 'x', y: 'value', stroke: ACCENT }),
      Plot.dot(points, { x: 'x', y: 'value', r: 4, fill: ACCENT, ...LINKED }),
    ],
  };
}

function intervals({ x, percent, data }: Of<'intervals'>): Plot.PlotOptions {
  const { margin, scale } = rows(data.map((row) => row.name));
  const points = data.map((row) => ({ ...row, ...row.figure }));
  return {
    marginLeft: margin,
    marginTop: 8,
    x: { ...(percent ? SHARES : { grid: true, nice: true }), label: x },
    y: scale,
    marks: [
      Plot.ruleX([0], { stroke: RULE }),
      Plot.ruleY(points, {
        y: index,
        x1: 'low',
        x2: 'high',
        stroke: ACCENT,
        strokeOpacity: 0.45,
        strokeWidth: 3,
      }),
      Plot.dot(points, { y: index, x: 'value', r: 4.5, fill: ACCENT, ...LINKED }),
    ],
  };
}

const WAY_LOOKS = [
  { way: 'model', color: 'var(--color-muted)', symbol: 'diamond', fill: 'none' },
  { way: 'people', color: INK, symbol: 'circle', fill: 'none' },
  { way: 'corrected', color: ACCENT, symbol: 'circle', fill: ACCENT },
] as const;

function shares({ x, names, data }: Of<'shares'>): Plot.PlotOptions {
  const { margin, scale } = rows(names);
  const shown = WAY_LOOKS.filter(({ way }) => data.some((point) => point.way === way));
  const marks = shown.flatMap(({ way, color, symbol, fill }, at) => {
    const dy = 11 * (at - (shown.length - 1) / 2);
    const points = data
      .filter((point) => point.way === way)
      .map((point) => ({ ...point, ...point.figure }));
    const dot = { r: 4, symbol, fill, stroke: color };
    const key = { frameAnchor: 'top-left', dy: -18 } as const;
    const line = { y: 'row', x1: 'low', x2: 'high', dy };
    return [
      Plot.ruleY(
        points.filter(({ low }) => low !== null),
        { ...line, stroke: color, strokeOpacity: 0.35, strokeWidth: 3 },
      ),
      Plot.dot(points, { ...dot, y: 'row', x: 'value', dy, pointerEvents: 'all', ...LINKED }),
      Plot.dot([0], { ...dot, ...key, x: null, y: null, dx: 6 + 80 * at }),
      Plot.text([WAYS[way]], { ...key, dx: 16 + 80 * at, lineAnchor: 'middle' }),
    ];
  });
  return {
    marginLeft: margin,
    marginTop: 30,
    x: { ...SHARES, label: x },
    y: { ...scale, type: 'point', padding: 0.5, tickPadding: 12 },
    marks: [Plot.ruleX([0], { stroke: RULE }), Plot.gridY({ dy: -22 }), ...marks],
  };
}

function bars({ x, data }: Of<'bars'>): Plot.PlotOptions {
  const { margin, scale } = rows(data.map((row) => row.name));
  const most = largest(data.map((row) => row.count));
  const text = (row: { count: number }) => formatCount(row.count);
  return {
    marginLeft: margin,
    marginRight: 52,
    marginTop: 8,
    x: { ...whole(most), domain: [0, most], label: x },
    y: { ...scale, padding: 0.3 },
    marks: [
      Plot.barX(data, { y: index, x: 'count', fill: ACCENT, fillOpacity: 0.8, rx: 2, ...LINKED }),
      Plot.text(data, { y: index, x: 'count', text, textAnchor: 'start', dx: 6, fill: INK }),
    ],
  };
}

function columns({ x, y, data }: Of<'columns'>, width: number): Plot.PlotOptions {
  const { scale, margin } = rows(data.map((column) => column.name));
  const most = largest(data.map((column) => column.count));
  const every = Math.ceil((data.length * (margin - 20)) / (width - 72));
  return {
    x: {
      ...scale,
      label: x,
      ticks: scale.domain.filter((at) => (data.length - 1 - at) % every === 0),
    },
    y: { ...whole(most), domain: [0, most], label: y },
    marks: [
      Plot.barY(data, { x: index, y: 'count', fill: ACCENT, fillOpacity: 0.8, ...LINKED }),
      Plot.ruleY([0], { stroke: RULE }),
    ],
  };
}

function matrix({ x, y, names, data }: Of<'matrix'>): Plot.PlotOptions {
  const { margin, scale } = rows(names);
  const most = largest(data.map((cell) => cell.count));
  const place = { x: 'column', y: 'row' };
  return {
    marginLeft: margin + 24,
    marginTop: 8,
    marginBottom: 140,
    x: { ...scale, label: x, tickRotate: -25, padding: 0.04 },
    y: { ...scale, label: y, padding: 0.08 },
    opacity: { type: 'sqrt', domain: [0, most], range: [0.04, 0.5] },
    marks: [
      Plot.cell(data, { ...place, fill: ACCENT, fillOpacity: 'count', rx: 3, ...LINKED }),
      Plot.cell(
        data.filter((cell) => cell.row === cell.column),
        { ...place, stroke: ACCENT, rx: 3 },
      ),
      Plot.text(
        data.filter((cell) => cell.count > 0),
        { ...place, text: 'count', fill: INK, ...LINKED },
      ),
    ],
  };
}

function options(spec: ChartSpec, width: number): Plot.PlotOptions {
  switch (spec.kind) {
    case 'scatter':
      return scatter(spec);
    case 'curve':
      return curve(spec, width);
    case 'lead-time':
      return leadTimePlot(spec, { lines: LINES, ink: INK });
    case 'intervals':
      return intervals(spec);
    case 'bars':
      return bars(spec);
    case 'columns':
      return columns(spec, width);
    case 'shares':
      return shares(spec);
    case 'matrix':
      return matrix(spec);
  }
}

export function draw(spec: ChartSpec, width: number): Element {
  const { x, y, ...rest } = options(spec, width);
  return Plot.plot({
    width,
    height: chartHeight(spec),
    marginLeft: 48,
    marginRight: 32,
    marginTop: 28,
    marginBottom: 46,
    style: { color: 'var(--color-muted)', fontFamily: 'inherit', fontSize: '12px' },
    x: {
      labelOffset: (rest.marginBottom ?? 46) - 6,
      labelAnchor: 'center',
      labelArrow: 'none',
      ...x,
    },
    y: { labelArrow: 'none', ...y },
    ...rest,
  });
}
