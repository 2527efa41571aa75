'use client';

import { useState, type ReactNode } from 'react';
import { ActionButton } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { JobProgress } from '@/components/api/job-progress';
import { UnlessArchived } from '@/components/ui/archived';
import { ButtonLink } from '@/components/ui/button';
import { Select } from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { ModelModes } from '@/lib/core/api/modes';
import { plural } from '@/lib/core/format';

interface Props {
  project: string;
  status: ModelModes;
}

function NextStep({ project, status }: Props): ReactNode {
  const { judges, diagnosed, unassigned, unasked, modes, job } = status;
  const [chosen, setChosen] = useState<string>();
  const judge = chosen ?? judges[0];
  if (job) return <JobProgress project={project} job={job} />;
  if (!judge || !diagnosed) {
    return (
      <ButtonLink
        className="self-start"
        href={projectHref(project, judge ? 'diagnoses' : 'diagnoses/judges')}
      >
        {judge ? 'Diagnose the runs first' : 'Set up a judge first'}
      </ButtonLink>
    );
  }
  if (!unassigned) return <p>Every diagnosed failure has been given a mode.</p>;
  const start = (propose: boolean) => () =>
    api('POST /projects/{project}/model-modes', { project, judge, propose });
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Select aria-label="Judge" value={judge} onValue={setChosen} options={judges} />
      {modes > 0 && unasked > 0 && (
        <ActionButton run={start(false)}>
          Assign {plural(unasked, 'run')} to existing modes
        </ActionButton>
      )}
      <ActionButton run={start(true)}>Propose modes for {plural(unassigned, 'run')}</ActionButton>
    </div>
  );
}

export function ModelModesCard(props: Props): ReactNode {
  return (
    <UnlessArchived>
      <Card
        stack
        title="Find more with a model"
        description="Rules see what went wrong, but not why. A judge can read the reasons in the whole project's diagnoses, propose modes and assign the runs."
      >
        <Notice tone="danger">{props.status.error}</Notice>
        <NextStep {...props} />
      </Card>
    </UnlessArchived>
  );
}
