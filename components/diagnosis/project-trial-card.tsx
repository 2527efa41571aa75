import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/api/actions';
import { api, apiUrl, isRunning } from '@/components/api/client';
import { DownloadLink } from '@/components/api/download-link';
import { JobProgress } from '@/components/api/job-progress';
import { useAction } from '@/components/api/use-action';
import { useApi } from '@/components/api/use-api';
import { RunCount } from '@/components/runs/group-rows';
import { UnlessArchived } from '@/components/ui/archived';
import { Button, buttonClass, Link } from '@/components/ui/button';
import { projectHref, runsHref } from '@/components/ui/links';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { numeric, Table, Td } from '@/components/ui/table';
import type { ProjectTrialResult } from '@/lib/core/api/project-trial';
import { formatCount, plural } from '@/lib/core/format';
import type { Draft } from './trial-card';

function Flags({ project, result }: { project: string; result: ProjectTrialResult }): ReactNode {
  const { covered, constraints } = result;
  return (
    <div className="-mx-4 -mb-4">
      <Table
        label="Runs that each constraint flags"
        columns={[
          'Constraint',
          numeric(`Runs, of ${formatCount(covered.runs)}`),
          numeric(`Failed, of ${formatCount(covered.failed)}`),
          numeric(`Succeeded, of ${formatCount(covered.succeeded)}`),
          'Examples',
        ]}
      >
        {constraints.map(({ id, description, needsModel, flagged, examples, ...counts }) => (
          <tr key={id} className="align-top">
            <Td className="wrap-anywhere">
              <p className="font-medium">{id}</p>
              <p className="text-xs text-muted">{description}</p>
              {needsModel && (
                <p className="text-xs text-warn">
                  Its question to a model is not asked in a trial.
                </p>
              )}
            </Td>
            {([undefined, 'failed', 'succeeded'] as const).map((outcome) => (
              <Td numeric key={outcome ?? 'runs'}>
                <RunCount
                  count={counts[outcome ?? 'runs']}
                  href={runsHref(project, { flagged, outcome })}
                />
              </Td>
            ))}
            <Td className="text-xs">
              {examples.map(({ run, runName, step, outcome }) => (
                <p key={run} className="flex gap-1.5 whitespace-nowrap">
                  <Link
                    target="_blank"
                    className="link flex"
                    href={projectHref(project, `runs/${run}`, { step })}
                  >
                    <span className="max-w-48 truncate">{runName}</span>, step {step}
                  </Link>
                  <span className="text-muted">{outcome}</span>
                </p>
              ))}
            </Td>
          </tr>
        ))}
      </Table>
    </div>
  );
}

export function ProjectTrialCard({ draft }: { draft: Draft }): ReactNode {
  const { project, text } = draft;
  const action = useAction({ refresh: false });
  const { data, error, reload } = useApi('GET /projects/{project}/constraints/project-trial', {
    project,
  });
  const { job, result, text: tried } = data?.trial ?? {};
  async function start(): Promise<void> {
    await draft.requireValid();
    await api('POST /projects/{project}/constraints/project-trial', { project, text });
    reload();
  }
  const show = (unblind: boolean): Promise<unknown> =>
    api('POST /projects/{project}/constraints/project-trial/unblind', { project, unblind });
  const file = apiUrl('GET /projects/{project}/constraints/project-trial/file', { project });
  return (
    <Card
      stack
      title="Try on the whole project"
      description="Counts the runs that each constraint above flags, saved or not. A good one flags failures and few successes."
      actions={
        <>
          {result && (
            <DownloadLink className={buttonClass({ variant: 'ghost' })} href={file}>
              <Download /> CSV
            </DownloadLink>
          )}
          <UnlessArchived>
            <Button disabled={action.busy || isRunning(job)} onClick={() => action.run(start)}>
              Check every run
            </Button>
          </UnlessArchived>
        </>
      }
    >
      <Notice tone="danger">{action.error ?? error}</Notice>
      {job && !result && <JobProgress key={job.id} project={project} job={job.id} onEnd={reload} />}
      <Notice>{result && tried !== text && 'The text above differs from what was checked.'}</Notice>
      {result && result.hidden > 0 && (
        <Notice className="flex items-center justify-between gap-4">
          Left out: {plural(result.hidden, 'run')} whose labels are hidden from you. Showing them is
          recorded, and you can then no longer review them.
          <ActionButton size="sm" refresh={false} run={(ask) => ask(show).then(reload)}>
            Show hidden runs
          </ActionButton>
        </Notice>
      )}
      {result && result.covered.runs > 0 && <Flags project={project} result={result} />}
    </Card>
  );
}
