'use client';

import clsx from 'clsx';
import { useMemo, type ReactNode } from 'react';
import { Badge } from '@/components/ui/status';
import type { RunHeader } from '@/lib/core/api/steps';
import { taskGist } from '@/lib/core/reading/task-gist';
import type { Outcome } from '@/lib/core/trace/run';
import { layOut, NaturalText } from './parts/natural-text';

const LOOKS = {
  failed: { tone: 'danger', label: 'Failed' },
  succeeded: { tone: 'ok', label: 'Succeeded' },
  unknown: { tone: 'neutral', label: 'Outcome unknown' },
  hidden: { tone: 'neutral', label: 'Outcome hidden' },
} as const;

export function OutcomeBadge({ outcome }: { outcome: Outcome | null }): ReactNode {
  const { tone, label } = LOOKS[outcome ?? 'hidden'];
  return <Badge tone={tone}>{label}</Badge>;
}

const LINES = 8;

function Opening({ text }: { text: string }): ReactNode {
  const layout = useMemo(() => layOut(text, true), [text]);
  const long = layout.lines > LINES / 2;
  return (
    <dd className={clsx('part-text', long && 'part-folded part-fading max-h-40')}>
      <NaturalText layout={layout} lines={LINES} />
    </dd>
  );
}

/** A run's header in brief, for a side pane. */
export function RunFacts({ run }: { run: RunHeader }): ReactNode {
  const facts = Object.entries({
    Task: taskGist(run.task),
    'Final answer': run.finalAnswer,
    Reference: run.reference,
    Benchmark: run.benchmark,
    Model: run.model,
    Agent: run.agent,
  });
  return (
    <div className="space-y-3 p-3 wrap-anywhere">
      <h1 className="font-semibold">Run {run.runName}</h1>
      <dl className="space-y-3">
        {facts.map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt className="text-xs font-medium text-muted">{name}</dt>
                <Opening text={value} />
              </div>
            ),
        )}
      </dl>
    </div>
  );
}
