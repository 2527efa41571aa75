// Drawn by the app and by the report's files alike. It loads the plotting library, which is large.
import * as Plot from '@observablehq/plot';
import type { LeadTimeCurves } from './tables/curves';

/** With filled and open marks in turn, fourteen lines each get a mark of their own. */
const SYMBOLS = ['circle', 'square', 'triangle', 'diamond', 'cross', 'star', 'wye'] as const;
const DASHES = [undefined, '6 3', '1.5 3', '8 3 1.5 3'];
const LONGEST_NAME = 32;

/** A piece of line for the legend. */
const SAMPLE: Plot.SymbolType = {
  draw(path: Record<'moveTo' | 'lineTo', (x: number, y: number) => void>) {
    path.moveTo(-18, 0);
    path.lineTo(18, 0);
  },
};

/** A name's end often tells it from its neighbours, so the middle is what is cut. */
function shortened(name: string): string {
  return name.length > LONGEST_NAME ? `${name.slice(0, 15)}…${name.slice(-16)}` : name;
}

export type Palette = { lines: string[]; ink: string };

/** Lines differ in mark and dash as well as colour. The legend is inside the picture. */
export function leadTimePlot({ y, lines }: LeadTimeCurves, palette: Palette): Plot.PlotOptions {
  const looks = lines.map(({ name, points }, at) => {
    const stroke = palette.lines[at % palette.lines.length];
    // A colour that comes round again does so with another dash.
    const dash = DASHES[(at + Math.floor(at / palette.lines.length)) % DASHES.length];
    const line = { stroke, strokeWidth: 1.5, strokeDasharray: dash };
    const symbol = SYMBOLS[at % SYMBOLS.length];
    const isOpen = at % 2 === 1;
    const dot = { stroke, symbol, r: isOpen ? 5 : 3.5, fill: isOpen ? 'none' : stroke };
    return { name: shortened(name), points, line, dot };
  });
  const drawn = looks.filter(({ points }) => points.length);
  const highest = Math.max(0.05, ...drawn.flatMap(({ points }) => points.map((point) => point.y)));
  const furthest = Math.max(1, ...drawn.flatMap(({ points }) => points.map((point) => point.x)));
  return {
    marginRight: 72 + 6.8 * Math.max(...drawn.map(({ name }) => name.length)),
    x: {
      label: 'Mean steps left at the first commitment',
      domain: [0, furthest],
      nice: true,
      ticks: 6,
      inset: 8,
    },
    y: {
      label: y,
      domain: [0, highest],
      nice: true,
      ticks: 5,
      tickFormat: '.0%',
      grid: true,
      inset: 8,
    },
    marks: drawn.flatMap(({ name, points, line, dot }, row) => {
      const legend = { frameAnchor: 'top-right', dx: 36, dy: 8 + 20 * row } as const;
      return [
        Plot.line(points, { x: 'x', y: 'y', ...line }),
        Plot.dot(points, { x: 'x', y: 'y', title: 'title', ...dot }),
        Plot.dot([name], { ...legend, ...line, symbol: SAMPLE }),
        Plot.dot([name], { ...legend, ...dot }),
        Plot.text([name], {
          ...legend,
          dx: 62,
          textAnchor: 'start',
          lineAnchor: 'middle',
          fill: palette.ink,
        }),
      ];
    }),
  };
}
