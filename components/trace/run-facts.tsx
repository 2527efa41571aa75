import type { ReactNode } from 'react';
import type { RunHeader } from '@/lib/core/api/steps';
import { clip } from '@/lib/core/reading/code-points';

/** A run's header in brief, for a side pane. */
export function RunFacts({ run }: { run: RunHeader }): ReactNode {
  const facts = Object.entries({
    Task: run.task,
    'Final answer': run.finalAnswer,
    Reference: run.reference,
    Benchmark: run.benchmark,
    Model: run.model,
    Agent: run.agent,
  });
  return (
    <div className="space-y-3 p-4 wrap-anywhere">
      <h1 className="font-semibold">Run {run.sourceId}</h1>
      <dl className="space-y-3">
        {facts.map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt className="text-xs font-medium text-muted">{name}</dt>
                <dd className="line-clamp-8 whitespace-pre-wrap">
                  {clip(value.replace(/(?<=[[{,])\n +|\n *(?=[\]}])/g, ' '), 600)}
                </dd>
              </div>
            ),
        )}
      </dl>
    </div>
  );
}
