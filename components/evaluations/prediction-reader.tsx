'use client';

import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { StepLink } from '@/components/answer/form-parts';
import type { Mark } from '@/components/trace/annotations';
import { Reader } from '@/components/trace/reader';
import { RunFacts } from '@/components/trace/run-facts';
import { Link } from '@/components/ui/button';
import { projectHref } from '@/components/ui/links';
import { Badge } from '@/components/ui/status';
import type { OutputOf } from '@/lib/core/api/routes';
import type { RunView } from '@/lib/core/api/steps';
import { formatPercent } from '@/lib/core/format';
import { className } from '@/lib/core/labels/compare-classes';

type Prediction =
  OutputOf<'GET /projects/{project}/evaluations/{evaluation}/runs/{run}'>['items'][number];

function Answer({ prediction }: { prediction: Prediction }): ReactNode {
  const { step, confidence } = prediction;
  if (step === null) return <span className="text-muted">No step</span>;
  return (
    <span className="flex gap-2 tabular-nums">
      <StepLink step={step} />
      <span className="w-9 text-right text-muted">{formatPercent(confidence ?? 0)}</span>
    </span>
  );
}

interface PredictionReaderProps {
  project: string;
  evaluation: string;
  view: RunView;
  predictions: Prediction[];
  shown?: Prediction;
}

/** A run with its labelled step and one method's step both marked. */
export function PredictionReader(props: PredictionReaderProps): ReactNode {
  const { project, evaluation, view, predictions, shown } = props;
  const base = `evaluations/${evaluation}`;
  const marks: Mark[] = [];
  if (shown?.labelledStep)
    marks.push({ step: shown.labelledStep, label: 'Labelled', tone: 'mark' });
  if (shown?.step) marks.push({ step: shown.step, label: 'Predicted', tone: 'accent' });
  const quotes = shown?.label.findings.flatMap(({ step, evidence = [] }) =>
    evidence.map((quote) => ({ ...quote, step: quote.step ?? step })),
  );
  const row = 'flex items-center justify-between gap-3';
  const side = (
    <>
      <section aria-label="Predictions" className="flex flex-col gap-2 border-b p-4">
        <Link
          className="link flex items-center gap-1 text-xs"
          href={projectHref(project, base, { view: 'misses', method: shown?.method })}
        >
          <ArrowLeft aria-hidden className="size-3.5" />
          Misses
        </Link>
        {!shown && (
          <p className="text-muted">
            There is no prediction to show. They stay hidden until all of a run's reviews are in.
          </p>
        )}
        {shown?.labelledStep && (
          <p className={row}>
            <span>
              <Badge tone="mark">Labelled</Badge> in the release
            </span>
            <StepLink step={shown.labelledStep} className="link mr-11 whitespace-nowrap" />
          </p>
        )}
        {shown && (
          <>
            <p className={row}>
              <span>
                <Badge tone="accent">Predicted</Badge> by {shown.method}
              </span>
              <Answer prediction={shown} />
            </p>
            <p className="wrap-anywhere text-muted empty:hidden">
              {[className(shown.label), shown.label.reason].filter(Boolean).join(': ')}
            </p>
          </>
        )}
        {predictions.length > 1 && (
          <h2 className="mt-2 text-xs font-medium text-muted">Other methods</h2>
        )}
        {predictions
          .filter(({ method }) => method !== shown?.method)
          .map((prediction) => (
            <p key={prediction.method} className={row}>
              <Link
                className="hover:underline"
                href={projectHref(project, `${base}/runs/${view.run.id}`, {
                  method: prediction.method,
                })}
              >
                {prediction.method}
              </Link>
              <Answer prediction={prediction} />
            </p>
          ))}
      </section>
      <RunFacts run={view.run} />
    </>
  );
  return <Reader project={project} view={view} marks={marks} quotes={quotes} side={side} />;
}
