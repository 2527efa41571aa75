import type { ReactNode } from 'react';
import { ChartCard } from '@/components/charts/chart-card';
import { TableCard } from '@/components/charts/data-table';
import { FigureTile, FigureValue, QuietLink, Tiles } from '@/components/charts/figure';
import { ASPECTS } from '@/lib/core/agreement/aspects';
import { explainLeftOut, explainLeniency, explainMethod } from '@/lib/core/agreement/explain';
import { listFigures } from '@/lib/core/agreement/figures';
import { LENIENCY_NAMES, leniencySchema } from '@/lib/core/agreement/leniency';
import type { StepPlots } from '@/lib/core/agreement/plots';
import type { Summary } from '@/lib/core/agreement/summary';
import { formatCount, plural } from '@/lib/core/format';
import { formatInterval, formatStatistic, type Statistic } from '@/lib/core/stats/statistic';
import type { PairsHref } from './pair-list';

/** Below this, bootstrap intervals are often too narrow. */
const FEW_RUNS = 30;

function outOf({ value, n }: Statistic, what: string): ReactNode {
  if (value === null) return null;
  return `${formatCount(Math.round(value * n))} of ${plural(n, 'pair')} ${what}.`;
}

function LenientFigures({ summary, pairsHref }: Omit<Props, 'plots'>): ReactNode {
  return (
    <section
      aria-label="Lenient agreement"
      className="flex flex-wrap items-center gap-x-8 gap-y-2 rounded-lg border bg-surface px-4 py-3"
    >
      {leniencySchema.options.map((lenient) => (
        <div key={lenient} className="tabular-nums">
          <h2 className="text-xs font-medium text-muted">{LENIENCY_NAMES[lenient]}</h2>
          <span className="text-lg font-semibold">
            <FigureValue
              statistic={summary.step[lenient]}
              style="percent"
              href={pairsHref({ aspect: 'step', lenient })}
            />
          </span>{' '}
          <span className="text-xs text-muted">
            {formatInterval(summary.step[lenient], 'percent')}
          </span>
        </div>
      ))}
      <p className="min-w-64 flex-1 text-muted">{explainLeniency(summary)}</p>
    </section>
  );
}

export function Headline({
  summary,
  pairsHref,
}: {
  summary: Summary;
  pairsHref: PairsHref;
}): ReactNode {
  const { step, verdict, headline } = summary;
  const steps = pairsHref({ aspect: 'step' });
  return (
    <div className="flex flex-col gap-3">
      <Tiles>
        <FigureTile name="Same step" statistic={step.exact} style="percent" href={steps}>
          {outOf(step.exact, 'marked the very same step')}
        </FigureTile>
        <FigureTile
          name={headline === 'alpha' ? "Krippendorff's alpha" : "Cohen's kappa"}
          statistic={step[headline]}
          style="decimal"
          href={steps}
        >
          Same step beyond chance: 0 is chance and 1 is always.
          {headline === 'alpha' && ' Alpha, because reviewers rotate.'}
        </FigureTile>
        <FigureTile
          name="Same verdict"
          statistic={verdict.exact}
          style="percent"
          href={pairsHref({ aspect: 'verdict' })}
        >
          {outOf(verdict.exact, 'gave the same verdict')}
        </FigureTile>
        <FigureTile
          name="Same class"
          statistic={summary.class.exact}
          style="percent"
          href={pairsHref({ aspect: 'class' })}
        >
          {outOf(summary.class.exact, 'named the same failure class')}
        </FigureTile>
      </Tiles>
      <p className="text-muted">
        Each range is a 95% interval.{' '}
        <QuietLink
          href={summary.leftOutPairs ? pairsHref({ aspect: 'step', leftOut: 'true' }) : undefined}
        >
          {explainLeftOut(summary)}
        </QuietLink>
        {Math.min(summary.runs, summary.decisivePairs) < FEW_RUNS &&
          ' With so few runs, the intervals are rough and may be too narrow.'}
      </p>
      {summary.decisivePairs > 0 && <LenientFigures summary={summary} pairsHref={pairsHref} />}
    </div>
  );
}

interface Props {
  summary: Summary;
  plots: StepPlots;
  pairsHref: PairsHref;
}

function StepScatter({ summary, plots: { cells, cellSize }, pairsHref }: Props): ReactNode {
  const span = (first: number) =>
    cellSize > 1 ? `${first} to ${first + cellSize - 1}` : `${first}`;
  const dots = cells.map(({ a, b, count }) => ({
    a: span(a),
    b: span(b),
    x: a + (cellSize - 1) / 2,
    y: b + (cellSize - 1) / 2,
    count,
    title: `A: ${span(a)}, B: ${span(b)} (${plural(count, 'pair')})`,
    href: pairsHref({ aspect: 'step', a: `${a}`, b: `${b}`, cellSize }),
  }));
  return (
    <ChartCard
      title="A's step against B's"
      description={`${plural(summary.decisivePairs, 'pair')}. Dots on the line agree; larger ones hold more pairs.${cellSize > 1 ? ` A dot spans ${cellSize} steps.` : ''}`}
      spec={{ kind: 'scatter', x: "A's step", y: "B's step", data: dots }}
      table={{
        columns: ["A's step", "B's step", 'Pairs'],
        rows: dots.map(({ a, b, count, href }) => [{ text: a }, { text: b }, { count, href }]),
      }}
    />
  );
}

function ToleranceCurve({ plots, pairsHref }: Props): ReactNode {
  const points = plots.tolerance.map(({ within, share }) => ({
    x: within,
    share,
    title: `Within ${plural(within, 'step')}: ${formatStatistic(share, 'percent')}`,
    href: pairsHref({ aspect: 'step', within }),
  }));
  return (
    <ChartCard
      title="Agreement against tolerance"
      description="Pairs at most this many steps apart, with the 95% interval."
      spec={{ kind: 'curve', x: 'Tolerance in steps', y: 'Pairs that agree', data: points }}
      table={{
        columns: ['Tolerance', 'Pairs that agree'],
        rows: points.map(({ x, share, href }) => [
          { text: `${x}` },
          { statistic: share, style: 'percent', href },
        ]),
      }}
    />
  );
}

export function Overview(props: Props): ReactNode {
  const { summary, pairsHref } = props;
  return (
    <>
      <Headline summary={summary} pairsHref={pairsHref} />
      {summary.decisivePairs > 0 && (
        <div className="grid gap-4 lg:grid-cols-2">
          <StepScatter {...props} />
          <ToleranceCurve {...props} />
        </div>
      )}
      <TableCard
        title="All figures"
        description={explainMethod(summary)}
        table={{
          columns: ['Agreement on', 'Measure', 'Value'],
          rows: listFigures(summary).map(
            ({ aspect, name, meaning, statistic, style, within, lenient }) => [
              { text: ASPECTS[aspect].name },
              { text: name, note: meaning },
              { statistic, style, href: pairsHref({ aspect, within, lenient }) },
            ],
          ),
        }}
      />
    </>
  );
}
