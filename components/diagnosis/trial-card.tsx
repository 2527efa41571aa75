import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { useUnblind } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { useApi } from '@/components/api/use-api';
import { Button, Link } from '@/components/ui/button';
import { Field, Input, Select } from '@/components/ui/form';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { RuleEvidence } from '@/lib/core/api/diagnosis';
import { readable } from '@/lib/core/trace/text';
import { ValidationLog } from './validation-log';

const TYPING_PAUSE_MS = 200;

interface RunPickerProps {
  project: string;
  run?: string;
  onChange(run?: string): void;
}

export function RunPicker({ project, run, onChange }: RunPickerProps): ReactNode {
  const [search, setSearch] = useState('');
  const { latest, error } = useApi(
    'GET /projects/{project}/constraints/runs',
    { project, search },
    { delayMs: TYPING_PAUSE_MS },
  );
  const runs = error ? [] : latest;
  const chooseFirst = useEffectEvent(() => onChange(runs?.[0]?.id));
  useEffect(() => chooseFirst(), [latest, error]);

  return (
    <>
      <Field label="Find a run" className="w-48">
        <Input
          type="search"
          maxLength={200}
          placeholder="Id or task"
          value={search}
          onValue={setSearch}
        />
      </Field>
      <Field label="Run" className="flex-1">
        <Select
          value={run ?? ''}
          disabled={!runs?.length}
          onValue={onChange}
          options={runs?.map(({ id, runName, task }) => [id, `${runName}: ${task}`])}
        >
          {runs?.length === 0 && (
            <option value="">{search ? 'No run matches' : 'Import some runs first'}</option>
          )}
        </Select>
      </Field>
    </>
  );
}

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
  const [trial, setTrial] = useState<{ run: string; text: string; diagnosis: RuleEvidence }>();

  async function tryOn(run: string): Promise<void> {
    await draft.requireValid();
    const diagnosis = await ask((unblind) =>
      api('POST /projects/{project}/constraints/trials', { project, text, run, unblind }),
    );
    if (diagnosis) setTrial({ run, text, diagnosis });
  }

  return (
    <Card
      stack
      title="Try on a run"
      description="Checks the text above, saved or not. Seeing the result counts as opening the run's labels."
    >
      <div className="flex items-end gap-3">
        <RunPicker project={project} run={run} onChange={onRun} />
        <Button disabled={!run || action.busy} onClick={() => run && action.run(() => tryOn(run))}>
          Try
        </Button>
      </div>
      <Notice tone="danger">{action.error}</Notice>
      {trial && trial.run === run && (
        <div aria-live="polite" className="flex flex-col gap-3 border-t pt-3">
          <Notice>{trial.text !== text && 'The constraints have changed since this trial.'}</Notice>
          <ValidationLog
            diagnosis={trial.diagnosis}
            stepLink={(step) => (
              <Link
                target="_blank"
                className="link"
                href={`/p/${project}/runs/${run}?step=${step}`}
              >
                Step {step}
              </Link>
            )}
            quoteLink={(_, { quote }) => (
              <blockquote className="line-clamp-2 min-w-0 flex-1 border-l-2 border-warn pl-2 font-mono text-xs text-muted">
                {readable(quote)}
              </blockquote>
            )}
          />
        </div>
      )}
      {dialog}
    </Card>
  );
}
