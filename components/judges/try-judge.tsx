import { useState, type ReactNode } from 'react';
import { useUnblind } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { JobProgress } from '@/components/api/job-progress';
import { useAction } from '@/components/api/use-action';
import { useApi } from '@/components/api/use-api';
import { Button, Link } from '@/components/ui/button';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { Checkbox, Input } from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import { Badge, Notice } from '@/components/ui/status';
import { numeric, Table, Td } from '@/components/ui/table';
import type { JobView } from '@/lib/core/api/jobs';
import { MOST_TRIAL_RUNS, type TrialAnswer } from '@/lib/core/api/judges';
import { formatCount, plural } from '@/lib/core/format';

interface PickerProps {
  project: string;
  chosen: string[];
  onChange(runs: string[]): void;
}

function RunPicker({ project, chosen, onChange }: PickerProps): ReactNode {
  const [search, setSearch] = useState('');
  const q = search.trim();
  const failed = useApi('GET /projects/{project}/runs', { project, outcome: 'failed', limit: 20 });
  // Where outcomes are hidden or unknown, no run is listed as failed.
  const searches = q !== '' || failed.data?.total === 0;
  const found = useApi(
    'GET /projects/{project}/runs',
    { project, q: q || undefined, limit: 20 },
    { enabled: searches, delayMs: 250 },
  );
  const { latest, error } = searches ? found : failed;
  return (
    <>
      <Input
        type="search"
        aria-label="Search runs"
        placeholder="Search all runs"
        maxLength={200}
        className="shrink-0"
        value={search}
        onValue={setSearch}
      />
      <Notice tone="danger">{error}</Notice>
      <div role="group" aria-label="Runs" className="flex h-72 flex-col gap-2 overflow-y-auto">
        {latest?.items.map(({ id, runName, task, stepCount }) => (
          <Checkbox
            key={id}
            label={`${runName} (${plural(stepCount, 'step')})`}
            hint={<span className="line-clamp-1 wrap-anywhere">{task}</span>}
            checked={chosen.includes(id)}
            disabled={chosen.length >= MOST_TRIAL_RUNS && !chosen.includes(id)}
            onChange={(event) =>
              onChange(event.target.checked ? [...chosen, id] : chosen.filter((run) => run !== id))
            }
          />
        ))}
        {latest?.total === 0 && <p className="text-muted">No run was found.</p>}
      </div>
    </>
  );
}

function tokensOf({ diagnosis }: TrialAnswer): number {
  return (diagnosis?.cost?.promptTokens ?? 0) + (diagnosis?.cost?.replyTokens ?? 0);
}

function Answers({ project, answers }: { project: string; answers: TrialAnswer[] }): ReactNode {
  const tokens = answers.reduce((sum, answer) => sum + tokensOf(answer), 0);
  const stepsText = (steps: number[]): string => steps.join(', ') || 'None';
  return (
    <>
      <Table
        label="Answers"
        columns={['Run', numeric('Step'), numeric('People'), 'Why', numeric('Tokens')]}
      >
        {answers.map((answer) => {
          const { run, runName, diagnosis, className, labelledSteps } = answer;
          return (
            <tr key={run} className="align-top">
              <Td className="max-w-48 truncate">
                <Link
                  className="link"
                  target="_blank"
                  href={projectHref(project, `runs/${run}`, { step: diagnosis?.steps[0] })}
                >
                  {runName}
                </Link>
              </Td>
              <Td numeric>
                {diagnosis?.failed ? (
                  <Badge tone="danger">Failed</Badge>
                ) : (
                  diagnosis && stepsText(diagnosis.steps)
                )}
              </Td>
              <Td numeric className="whitespace-nowrap">
                {labelledSteps ? (
                  stepsText(labelledSteps)
                ) : (
                  <span className="text-muted">No label</span>
                )}
              </Td>
              <Td className="w-1/2 wrap-anywhere">
                {diagnosis ? diagnosis.reason : 'It has no answer that you may see.'}
                <span className="block text-xs text-muted">
                  {[className, diagnosis?.confidence && `${diagnosis.confidence} confidence`]
                    .filter(Boolean)
                    .join(', ')}
                </span>
              </Td>
              <Td numeric>{formatCount(tokensOf(answer))}</Td>
            </tr>
          );
        })}
      </Table>
      <p className="text-muted">
        These answers cost {plural(tokens, 'token')}. They are stored as diagnoses, and are not paid
        for again until the judge or the guideline changes.
      </p>
    </>
  );
}

interface Props {
  project: string;
  judge: string;
  onClose(): void;
}

/** Diagnoses a few runs with one judge, and shows what it answered. */
export function TryJudge({ project, judge, onClose }: Props): ReactNode {
  const action = useAction({ refresh: false });
  const { ask, dialog } = useUnblind();
  const [runs, setRuns] = useState<string[]>([]);
  const [job, setJob] = useState<string>();
  const [answers, setAnswers] = useState<TrialAnswer[]>();

  const open = (): Promise<{ items: TrialAnswer[] } | null> =>
    ask((unblind) =>
      api('POST /projects/{project}/judges/{name}/answers', {
        project,
        name: judge,
        runs,
        unblind,
      }),
    );
  async function start(): Promise<void> {
    // Someone who chooses to stay blind has then paid for nothing.
    if (!(await open())) return;
    const input = { project, runs, methods: [judge] };
    setJob((await api('POST /projects/{project}/diagnoses', input)).job.id);
  }
  async function collect({ status, error }: JobView): Promise<void> {
    setJob(undefined);
    if (status === 'failed') throw new Error(error ?? 'The trial failed.');
    if (status === 'succeeded') setAnswers((await open())?.items);
  }

  return (
    <Dialog
      wide
      title={`Try "${judge}"`}
      description={!answers && !job && `Choose up to ${MOST_TRIAL_RUNS} runs.`}
      onClose={onClose}
    >
      {answers ? (
        <Answers project={project} answers={answers} />
      ) : job ? (
        <JobProgress
          project={project}
          job={job}
          onEnd={(ended) => void action.run(() => collect(ended))}
        />
      ) : (
        <RunPicker project={project} chosen={runs} onChange={setRuns} />
      )}
      <Notice tone="danger">{action.error}</Notice>
      <DialogActions>
        <Button onClick={onClose}>{answers || job ? 'Close' : 'Cancel'}</Button>
        {answers && <Button onClick={() => setAnswers(undefined)}>Choose other runs</Button>}
        {!answers && !job && (
          <Button
            variant="primary"
            disabled={action.busy || !runs.length}
            onClick={() => action.run(start)}
          >
            Try on {plural(runs.length, 'run')}
          </Button>
        )}
      </DialogActions>
      {dialog}
    </Dialog>
  );
}
