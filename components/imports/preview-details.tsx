'use client';

import type { ReactNode } from 'react';
import { SAMPLED_RUNS, type ImportPreview } from '@/lib/core/api/imports';
import { plural } from '@/lib/core/format';
import { StepList } from '../trace/step-list';
import { Button } from '../ui/button';
import { Card } from '../ui/page';
import { Table, Td, Th } from '../ui/table';

export function Landings({
  landings,
  hidden,
  onSample,
}: Pick<ImportPreview, 'landings'> & { hidden: number; onSample: () => void }): ReactNode {
  if (!landings.length && !hidden) return null;
  return (
    <Card
      flush
      title="Where the labels land"
      description="If each is one step off, change the number that steps count from."
    >
      {landings.length > 0 && (
        <div className="max-h-96 overflow-y-auto">
          <Table label="Where the labels land">
            <thead>
              <tr>
                <Th>Row</Th>
                <Th>Run</Th>
                <Th>Annotator</Th>
                <Th numeric>Step, from 1</Th>
                <Th>Actor</Th>
                <Th>What happens there</Th>
              </tr>
            </thead>
            <tbody>
              {landings.map(({ place, run, annotator, step, actor, summary }, index) => (
                <tr key={index}>
                  <Td className="text-muted tabular-nums">{place.replace('row ', '')}</Td>
                  <Td className="max-w-48 truncate font-mono text-xs" title={run}>
                    {run}
                  </Td>
                  <Td className="max-w-40 truncate">{annotator}</Td>
                  <Td numeric>{step}</Td>
                  <Td className="max-w-40 truncate">{actor}</Td>
                  <Td className="wrap-anywhere text-muted">{summary}</Td>
                </tr>
              ))}
            </tbody>
          </Table>
        </div>
      )}
      {hidden > 0 && (
        <div className="flex items-center justify-between gap-4 px-4 py-3 text-muted not-first:border-t">
          {plural(hidden, 'row')} on runs that are still to be reviewed{' '}
          {hidden === 1 ? 'is' : 'are'} hidden. A few runs are enough to check the numbering. Seeing
          them is recorded, and keeps you from reviewing only those.
          <Button size="sm" variant="primary" onClick={onSample}>
            Show up to {SAMPLED_RUNS} runs
          </Button>
        </div>
      )}
    </Card>
  );
}

export function SampleRun({ sample }: Pick<ImportPreview, 'sample'>): ReactNode {
  if (!sample) return null;
  const { sourceId, task, stepCount, steps, images } = sample;
  const extent = `${steps.length < stepCount ? `The first ${steps.length} of ` : ''}${plural(stepCount, 'step')}`;
  return (
    <section aria-label="The first run" className="flex flex-col gap-2">
      <h2 className="wrap-anywhere">
        <span className="font-semibold">Run {sourceId}</span>
        <span className="ml-2 text-muted">{extent}, with long text cut short</span>
      </h2>
      <p className="line-clamp-3 wrap-anywhere text-muted">{task}</p>
      <StepList steps={steps} imageUrl={(digest) => images[digest] ?? 'data:,'} />
    </section>
  );
}
