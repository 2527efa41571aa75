'use client';

import { useRouter } from 'next/navigation';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useApi, useLoad } from '@/components/api/use-api';
import { Button } from '@/components/ui/button';
import { DialogButton } from '@/components/ui/dialog';
import { Checkbox } from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import { Notice } from '@/components/ui/status';
import type { DiagnosisEstimate, DiagnosisMethod } from '@/lib/core/api/diagnoses';
import type { RunScope } from '@/lib/core/api/run-table';
import { formatCount, plural } from '@/lib/core/format';

interface Props {
  /** The dialog's title. */
  heading: string;
  target: RunScope & { project: string; onlyFailed?: boolean };
}

const isMain = ({ kind, name }: DiagnosisMethod): boolean =>
  kind === 'judge' || name === 'rules' || name === 'reviewer';

function Estimate({ runs, methods }: DiagnosisEstimate): ReactNode {
  if (runs === 0) return <Notice tone="warn">There is no run to diagnose.</Notice>;
  const cost = (tokens: number | null): string =>
    tokens === null
      ? 'No model is asked.'
      : `About ${formatCount(Number(tokens.toPrecision(2)))} prompt tokens.`;
  return (
    <Notice>
      {methods.map(({ name, done, promptTokens }) => (
        <p key={name}>
          <span className="font-medium">{name}</span>: {plural(runs - done, 'run')} to diagnose
          {done > 0 && `, ${formatCount(done)} already done`}. {done < runs && cost(promptTokens)}
        </p>
      ))}
      {methods.length > 1 && (
        <p>They also vote as a panel, in which a tie goes to {methods[0]?.name}.</p>
      )}
    </Notice>
  );
}

function DiagnoseDialog({ heading, target }: Props): ReactNode {
  const { project } = target;
  const router = useRouter();
  const [ticked, setTicked] = useState(['rules']);
  const status = useApi('GET /projects/{project}/diagnoses/status', { project });
  const all = status.data?.methods ?? [];
  const [main, others] = [all.filter(isMain), all.filter((method) => !isMain(method))];
  // In the order of the list, so that a judge wins a tie against the rules.
  const methods = [...main, ...others]
    .map(({ name }) => name)
    .filter((name) => ticked.includes(name));
  const request = { ...target, methods };
  const estimate = useLoad(
    [request],
    () => api('POST /projects/{project}/diagnoses/estimate', request),
    { enabled: methods.length > 0 },
  );
  const choice = ({ name, description, problem }: DiagnosisMethod): ReactNode => (
    <Checkbox
      key={name}
      label={name}
      hint={problem ?? description}
      disabled={problem !== undefined}
      checked={methods.includes(name)}
      onChange={({ target: box }) =>
        setTicked(box.checked ? [...methods, name] : methods.filter((other) => other !== name))
      }
    />
  );
  const waiting = ticked.length ? 'Estimating the cost…' : 'Choose a method.';
  return (
    <ActionDialog
      title={heading}
      description="You can cancel at any time. What has been answered is kept, and is not paid for again."
      verb="Diagnose"
      disabled={!estimate.data?.runs}
      error={status.error ?? estimate.error}
      run={async (_, close) => {
        await api('POST /projects/{project}/diagnoses', request);
        router.push(projectHref(project, 'diagnoses'));
        close();
      }}
    >
      <div role="group" aria-label="Methods" className="flex flex-col gap-2">
        {main.map(choice)}
        <details>
          <summary className="cursor-pointer text-muted">Other methods</summary>
          <div className="relative mt-2 flex max-h-56 flex-col gap-2 overflow-y-auto">
            {others.map(choice)}
          </div>
        </details>
      </div>
      {estimate.data ? (
        <Estimate {...estimate.data} />
      ) : (
        <Notice>{!estimate.error && waiting}</Notice>
      )}
    </ActionDialog>
  );
}

/** Asks for methods, shows what they would cost on these runs, and starts the job. */
export function DiagnoseButton({
  heading,
  target,
  ...button
}: Props & ComponentProps<typeof Button>): ReactNode {
  return <DialogButton {...button} dialog={<DiagnoseDialog {...{ heading, target }} />} />;
}
