import type { ReactNode } from 'react';
import { ASPECTS } from '@/lib/core/agreement/aspects';
import { explainMethod } from '@/lib/core/agreement/explain';
import { listFigures } from '@/lib/core/agreement/figures';
import type { StepPlots } from '@/lib/core/agreement/plots';
import type { Summary } from '@/lib/core/agreement/summary';
import { plural } from '@/lib/core/format';
import { formatStatistic } from '@/lib/core/stats/statistic';
import { ChartCard } from '../charts/chart-card';
import { TableCard } from '../charts/data-table';
import type { Behind } from './behind';
import { Headline } from './headline';

interface Props {
  summary: Summary;
  plots: StepPlots;
  behind: Behind;
}

function StepScatter({ summary, plots: { cells, cellSize }, behind }: Props): ReactNode {
  const span = (first: number) =>
    cellSize > 1 ? `${first} to ${first + cellSize - 1}` : `${first}`;
  const dots = cells.map(({ a, b, count }) => ({
    a: span(a),
    b: span(b),
    x: a + (cellSize - 1) / 2,
    y: b + (cellSize - 1) / 2,
    count,
    title: `A: ${span(a)}, B: ${span(b)} (${plural(count, 'pair')})`,
    href: behind({ aspect: 'step', a: `${a}`, b: `${b}`, cellSize }),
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

function ToleranceCurve({ plots, behind }: Props): ReactNode {
  const points = plots.tolerance.map(({ within, share }) => ({
    x: within,
    share,
    title: `Within ${plural(within, 'step')}: ${formatStatistic(share, 'percent')}`,
    href: behind({ aspect: 'step', within }),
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
  const { summary, behind } = props;
  return (
    <>
      <Headline summary={summary} behind={behind} />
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
          rows: listFigures(summary).map(({ aspect, name, meaning, statistic, style, within }) => [
            { text: ASPECTS[aspect].name },
            { text: name, note: meaning },
            { statistic, style, href: behind({ aspect, within }) },
          ]),
        }}
      />
    </>
  );
}
