'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/components/api/use-api';
import { ButtonLink } from '@/components/ui/button';
import { Dialog, DialogButton } from '@/components/ui/dialog';
import { projectHref } from '@/components/ui/links';
import { Badge, Notice } from '@/components/ui/status';
import type { Trial } from '@/lib/core/api/task-insights';
import type { Parting, Point } from '@/lib/core/insights/parting';
import type { Scope } from './task-parts';

const HOW: Record<Parting['by'], string> = {
  action: 'Both runs take the same actions until here. A difference need not be a mistake.',
  words:
    'The two runs take the same actions throughout. This is the first difference in what the agent says.',
  nothing:
    'The agent does and says the same in both runs, so look at the environment or the grader.',
};

function Side(props: { project: string; trial: Trial; step: Parting['failure'] }): ReactNode {
  const { project, trial, step } = props;
  const failed = trial.outcome === 'failed';
  const names = [trial.trial && `trial ${trial.trial}`, trial.agent, trial.model];
  return (
    <div
      role="group"
      aria-label={failed ? 'The failure' : 'The success'}
      className="flex min-w-0 flex-col items-start gap-3 rounded-lg border p-4"
    >
      <p className="wrap-anywhere text-muted">
        <Badge tone={failed ? 'danger' : 'ok'}>{failed ? 'Failed' : 'Succeeded'}</Badge>{' '}
        {names.filter(Boolean).join(' · ')}
      </p>
      <p className="flex-1 wrap-anywhere">{step?.summary ?? 'No step of its own here.'}</p>
      <ButtonLink
        size="sm"
        variant={failed ? 'primary' : 'secondary'}
        href={projectHref(project, `runs/${trial.run}`, { step: step?.number })}
      >
        {step ? `Open at step ${step.number}` : 'Open the run'}
      </ButtonLink>
    </div>
  );
}

function PartingOf({ project, filter, run }: Scope & { run: string }): ReactNode {
  const { data, error } = useApi('GET /projects/{project}/insights/parting/{run}', {
    project,
    run,
    ...filter,
  });
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (!data) return <p className="text-muted">Comparing the runs…</p>;
  const { parting } = data;
  if (!parting) return <p>This task no longer has both a failure and a success in view.</p>;
  const sides = (point: Point) => (
    <div className="grid gap-4 sm:grid-cols-2">
      <Side project={project} trial={parting.failed} step={point.failure} />
      <Side project={project} trial={parting.succeeded} step={point.success} />
    </div>
  );
  return (
    <>
      <p>{HOW[parting.by]}</p>
      {sides(parting)}
      {parting.change && (
        <>
          <p>With look-ups set aside, this is where they first differ in what they change.</p>
          {sides(parting.change)}
        </>
      )}
    </>
  );
}

/** The runs are compared only when someone asks, since that reads all their steps. */
export function PartingButton({
  name,
  ...props
}: Scope & { run: string; name: string }): ReactNode {
  const dialog = (
    <Dialog wide title="Where a failure and a success part" description={name}>
      <PartingOf {...props} />
    </Dialog>
  );
  return (
    <DialogButton size="sm" dialog={dialog}>
      Where they part
    </DialogButton>
  );
}
