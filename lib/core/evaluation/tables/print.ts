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

/** Sizes in points, at `\footnotesize`. The page is that of LaTeX's article class, a narrow one. */
const PAGE_WIDTH = 345;
const COLUMN_GAP = 5;
const LINES_ON_A_PAGE = 44;
/** A longer name is wrapped. */
const NAME_LETTERS = 20;
/** `\scriptsize` over `\footnotesize`. */
const INTERVAL_SCALE = 0.94;

const SIGN_WIDTHS: [RegExp, number][] = [
  [/[il.,:[\]]/, 2.4],
  [/[fjrst ()-]/, 3.2],
  [/[MW→]/, 8.7],
  [/[A-Zmw%&<]/, 6.8],
];

const widthOf = (text: string): number =>
  [...text].reduce(
    (sum, sign) => sum + (SIGN_WIDTHS.find(([signs]) => signs.test(sign))?.[1] ?? 4.3),
    0,
  );

const widest = (texts: string[]): number =>
  texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);

/** Keeps the order, and starts a new part whenever the next item would not fit. */
function fitInto<T>(room: number, items: T[], size: (item: T) => number): T[][] {
  const parts: T[][] = [];
  let used = Infinity;
  for (const item of items) {
    if (used + size(item) > room) {
      parts.push([]);
      used = 0;
    }
    parts.at(-1)?.push(item);
    used += size(item);
  }
  return parts;
}

/** Lines of at most `letters`, broken after a space or a sign where there is one. */
function wrap(text: string, letters: number): string[] {
  const pieces = text.match(new RegExp(`[^ /_-]{1,${letters - 1}}[ /_-]?|.`, 'gu')) ?? [''];
  return fitInto(letters, pieces, (piece) => piece.length).map((line) => line.join('').trim());
}

function stacked(lines: string[], side: 'l' | 'r'): string {
  const text = lines.map(escapeLatex).join('\\\\');
  return lines.length > 1 ? `\\begin{tabular}[b]{@{}${side}@{}}${text}\\end{tabular}` : text;
}

/**
 * Floats for a document that loads booktabs. Each interval stands under its value, and a table that
 * is still too wide or too long for a page continues in further floats.
 */
export function latexFloats({
  id,
  title,
  description,
  columns,
  keys,
  rows,
}: ReportTable): string[] {
  const printed = rows.map((row) =>
    row.map(cellText).map(({ main, interval }) => ({
      lines: wrap(main, NAME_LETTERS),
      interval: interval && `[${interval}]`,
    })),
  );
  const all = columns.map((name, at) => {
    const cells = printed.flatMap((row) => row[at] ?? []);
    const heading = wrap(name, Math.max(9, ...name.split(' ').map((word) => word.length + 1)));
    const text = widest([...heading, ...cells.flatMap(({ lines }) => lines)]);
    const intervals = widest(cells.map(({ interval = '' }) => interval)) * INTERVAL_SCALE;
    const width = Math.max(text, intervals) + COLUMN_GAP;
    return { at, heading, width, side: at < keys ? ('l' as const) : ('r' as const) };
  });
  const names = all.slice(0, keys);
  const room = names.reduce((left, { width }) => left - width, PAGE_WIDTH + COLUMN_GAP);
  const across = fitInto(room, all.slice(keys), ({ width }) => width);
  const down = fitInto(
    LINES_ON_A_PAGE,
    printed,
    (row) => 1 + Math.max(...row.map(({ lines }) => lines.length)),
  );
  const parts = across.flatMap((figures) =>
    down.map((body) => ({ shown: [...names, ...figures], body })),
  );

  const line = (cells: string[]) => `${cells.join(' & ')} \\\\`;
  const caption = [
    title.endsWith('?') ? title : `${title}.`,
    description,
    ...undefinedReasons(rows),
  ].join(' ');
  return parts.map(({ shown, body }, part) =>
    [
      '\\begin{table}[htbp]',
      '\\centering\\footnotesize',
      `\\setlength{\\tabcolsep}{${COLUMN_GAP / 2}pt}\\setlength{\\belowcaptionskip}{4pt}`,
      `\\caption{${escapeLatex(part ? `${title} (continued)` : caption)}}`,
      `\\label{tab:faultline-${id}${part ? `:${part + 1}` : ''}}`,
      `\\begin{tabular}{@{}${shown.map(({ side }) => side).join('')}@{}}`,
      '\\toprule',
      line(shown.map(({ heading, side }) => stacked(heading, side))),
      '\\midrule',
      ...body.flatMap((row) => {
        const values = line(shown.map(({ at, side }) => stacked(row[at]?.lines ?? [], side)));
        const intervals = shown.map(({ at }) => row[at]?.interval ?? '');
        if (!intervals.some(Boolean)) return values;
        return [
          `${values}[-1pt]`,
          `${line(intervals.map((text) => text && `{\\scriptsize ${text}}`))}[1pt]`,
        ];
      }),
      '\\bottomrule',
      '\\end{tabular}',
      '\\end{table}',
    ].join('\n'),
  );
}

/** LaTeX stops when more than a few dozen floats are waiting for a page. */
const MOST_WAITING = 16;

/** A file to `\input` into a document. The notes become comments at its top. */
export function latexFile(tables: ReportTable[], notes: string[] = []): string {
  const comments = ['Needs \\usepackage{booktabs}.', ...notes].map(
    (note) => `% ${note.replace(/\p{Cc}/gu, ' ')}`,
  );
  const floats = tables
    .flatMap(latexFloats)
    .map((float, at) => (at && at % MOST_WAITING === 0 ? `\\clearpage\n${float}` : float));
  return `${[comments.join('\n'), ...floats].join('\n\n')}\n`;
}
