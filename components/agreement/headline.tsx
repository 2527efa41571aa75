import type { ReactNode } from 'react';
import { explainLeftOut } from '@/lib/core/agreement/explain';
import type { Summary } from '@/lib/core/agreement/summary';
import { formatCount, plural } from '@/lib/core/format';
import type { Statistic } from '@/lib/core/stats/statistic';
import { FigureTile, QuietLink, Tiles } from '../charts/figure';
import type { Behind } from './behind';

/** Below this, bootstrap intervals are often too narrow. */
const FEW_RUNS = 30;

function outOf({ value, n }: Statistic, what: string): ReactNode {
  if (value === null) return null;
  return `${formatCount(Math.round(value * n))} of ${plural(n, 'pair')} ${what}.`;
}

export function Headline({ summary, behind }: { summary: Summary; behind: Behind }): ReactNode {
  const { step, verdict, headline } = summary;
  const steps = behind({ aspect: 'step' });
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
          href={behind({ aspect: 'verdict' })}
        >
          {outOf(verdict.exact, 'gave the same verdict')}
        </FigureTile>
        <FigureTile
          name="Same class"
          statistic={summary.class.exact}
          style="percent"
          href={behind({ aspect: 'class' })}
        >
          {outOf(summary.class.exact, 'named the same failure class')}
        </FigureTile>
      </Tiles>
      <p className="text-muted">
        Each range is a 95% interval.{' '}
        <QuietLink
          href={summary.leftOutPairs ? behind({ aspect: 'step', leftOut: 'true' }) : undefined}
        >
          {explainLeftOut(summary)}
        </QuietLink>
        {Math.min(summary.runs, summary.decisivePairs) < FEW_RUNS &&
          ' With so few runs, the intervals are rough and may be too narrow.'}
      </p>
    </div>
  );
}
