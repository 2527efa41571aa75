import Link from 'next/link';
import { useState, type ReactNode } from 'react';
import type { Diagnosis } from '@/lib/core/api/diagnosis';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { useUnblind } from '../api/use-unblind';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Card } from '../ui/page';
import { RunPicker } from './run-picker';
import { ValidationLog } from './validation-log';

export interface Draft {
  project: string;
  text: string;
  run?: string;
  /** Shows the text's problems in the editor, and throws if it has any. */
  requireValid(): Promise<void>;
}

export function TrialCard({
  draft,
  onRun,
}: {
  draft: Draft;
  onRun(run?: string): void;
}): ReactNode {
  const { project, text, run } = draft;
  const action = useAction({ refresh: false });
  const { ask, dialog } = useUnblind();
  const [trial, setTrial] = useState<{ run: string; text: string; diagnosis: Diagnosis }>();

  async function tryOn(run: string): Promise<void> {
    await draft.requireValid();
    const diagnosis = await ask((unblind) =>
      api('POST /projects/{project}/constraints/trials', { project, text, run, unblind }),
    );
    if (diagnosis) setTrial({ run, text, diagnosis });
  }

  return (
    <Card
      title="Try on a run"
      description="Checks the text above, saved or not. Seeing the result counts as opening the run's labels."
    >
      <div className="flex flex-col gap-3">
        <div className="flex items-end gap-3">
          <RunPicker project={project} run={run} onChange={onRun} />
          <Button
            disabled={!run || action.busy}
            onClick={() => run && action.run(() => tryOn(run))}
          >
            Try
          </Button>
        </div>
        <Notice tone="danger">{action.error}</Notice>
        {trial && trial.run === run && (
          <div aria-live="polite" className="flex flex-col gap-3 border-t pt-3">
            <Notice>
              {trial.text !== text && 'The constraints have changed since this trial.'}
            </Notice>
            <ValidationLog
              diagnosis={trial.diagnosis}
              stepLink={(step) => (
                <Link
                  prefetch={false}
                  target="_blank"
                  className="link"
                  href={`/p/${project}/runs/${run}?step=${step}`}
                >
                  Step {step}
                </Link>
              )}
              quoteLink={(_, { quote }) => (
                <blockquote className="line-clamp-2 min-w-0 flex-1 border-l-2 border-warn pl-2 font-mono text-xs text-muted">
                  {quote}
                </blockquote>
              )}
            />
          </div>
        )}
      </div>
      {dialog}
    </Card>
  );
}
