'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/components/api/use-api';
import { WorkerNotice } from '@/components/api/worker-notice';
import { StepList } from '@/components/trace/step-card';
import { ButtonLink } from '@/components/ui/button';
import { Card, EmptyState, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import type { OutputOf } from '@/lib/core/api/routes';
import { plural } from '@/lib/core/format';
import { LiveState, POLLING, ShowWarnings, WarningText, warningTone } from './live-status';

interface LiveRunViewProps {
  project: string;
  initial: OutputOf<'GET /projects/{project}/live-runs/{id}'>;
}

export function LiveRunView({ project, initial }: LiveRunViewProps): ReactNode {
  const { id } = initial;
  const route = 'GET /projects/{project}/live-runs/{id}';
  const input = { project, id, catchUp: false };
  const { data: live = initial, error, reload } = useApi(route, input, POLLING);
  const { warning, steps } = live;
  const marks = warning?.suspectStep
    ? [{ step: warning.suspectStep, label: 'Suspect', tone: warningTone(warning) }]
    : [];
  const actions = (
    <>
      <ButtonLink href={`/p/${project}/live`}>All live runs</ButtonLink>
      {live.run && (
        <ButtonLink variant="primary" href={`/p/${project}/runs/${live.run}`}>
          Read the frozen run
        </ButtonLink>
      )}
    </>
  );
  return (
    <Page title={id} description={live.task} actions={actions}>
      <div className="flex flex-wrap items-center gap-3 text-muted">
        <LiveState run={live} />
        <span>
          {plural(live.stepCount, 'step')}
          {live.spanCount > 0 && ` from ${plural(live.spanCount, 'span')}`}
          {steps.length < live.stepCount && ', the latest shown'}
        </span>
        <span>
          Last heard <Time value={live.heardAt} />
        </span>
        {live.catchingUp && (
          <span>The steps and the warning leave out the latest spans for now.</span>
        )}
      </div>
      <Notice tone="warn">{error ? `${error} Trying again.` : live.problem}</Notice>
      {live.catchingUp && <WorkerNotice />}
      {live.misreadings.map((message) => (
        <Notice key={message} tone="warn">
          {message}
        </Notice>
      ))}
      <Card
        title="Warning"
        actions={<ShowWarnings project={project} ids={warning ? [] : [id]} onShown={reload} />}
      >
        <div role="status">
          <WarningText warning={warning} />
        </div>
      </Card>
      {steps.length ? (
        <StepList steps={steps} marks={marks} />
      ) : (
        <EmptyState title="No steps" description="Steps appear here as the harness sends them." />
      )}
    </Page>
  );
}
