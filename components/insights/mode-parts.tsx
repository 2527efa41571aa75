'use client';

// What the list of modes and a mode's own page share.
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useRefreshWhile } from '@/components/api/use-refresh';
import { WorkerNotice } from '@/components/api/worker-notice';
import { QuietLink } from '@/components/charts/figure';
import { projectHref, runsHref } from '@/components/ui/links';
import { Badge, Notice, Progress } from '@/components/ui/status';
import type { ModeCoverage, ModeExample, ModeFilter, ModeView } from '@/lib/core/api/modes';
import { formatCount, plural } from '@/lib/core/format';

export interface Scope {
  project: string;
  filter: ModeFilter;
  /** The outcome of the runs that count as failures. */
  outcome: ModeCoverage['outcome'];
}

export function modeHref({ project, filter }: Scope, id: string): string {
  return projectHref(project, `insights/modes/${id}`, filter);
}

/** The table of runs, narrowed to the failures or successes that a figure counted. */
export function countedHref(
  { project, filter, outcome }: Scope,
  mode?: string,
  counted: Scope['outcome'] | 'succeeded' = outcome,
): string {
  return runsHref(project, { ...filter, mode, counted });
}

export function exampleHref(project: string, { run, step }: ModeExample): string {
  return projectHref(project, `runs/${run}`, { step: step ?? undefined });
}

/** "116 failed runs". Where runs with no outcome stand in for them, they are not called failed. */
export function failedRuns({ failed, outcome }: ModeCoverage): string {
  return plural(failed, outcome === 'unknown' ? 'run' : 'failed run');
}

/** How widely a mode shows, in tasks and in successes. */
export function ModeSpread(props: Scope & { mode: ModeView; coverage: ModeCoverage }): ReactNode {
  const { id, tasks, successes, common } = props.mode;
  const { succeeded } = props.coverage;
  return (
    <>
      It shows on <QuietLink href={countedHref(props, id)}>{plural(tasks, 'task')}</QuietLink>
      {successes === null ? (
        '. Successes were not checked for it.'
      ) : succeeded === 0 ? (
        '. There is no success to compare with.'
      ) : (
        <>
          , and in{' '}
          <QuietLink href={successes ? countedHref(props, id, 'succeeded') : undefined}>
            {successes ? formatCount(successes) : 'none'}
          </QuietLink>{' '}
          of the{' '}
          <QuietLink href={countedHref(props, undefined, 'succeeded')}>
            {plural(succeeded, 'success', 'successes')}
          </QuietLink>
          .{common && ' That is about as often as in failures, so it may explain little.'}
        </>
      )}
    </>
  );
}

const KINDS: Record<string, string> = {
  grading: 'From the grading',
  error: 'An error',
  constraint: 'A broken rule',
  loop: 'A loop',
};

export function ModeSource({ mode }: { mode: ModeView }): ReactNode {
  if (mode.origin === 'model') return <Badge tone="accent">Proposed by a model</Badge>;
  if (mode.origin === 'person') return <Badge>Made by a person</Badge>;
  return <Badge>{KINDS[mode.kind ?? ''] ?? 'From the steps'}</Badge>;
}

const REFRESH_MS = 700;

export const isWorking = ({ waiting, importing }: ModeCoverage): boolean =>
  importing || waiting > 0;

/** The runs that modes leave out to keep reviews blind, with a way to show them. */
export function HiddenFromModes({
  project,
  filter,
  coverage: { hidden, couldReview },
}: Omit<Scope, 'outcome'> & { coverage: ModeCoverage }): ReactNode {
  const show = (unblind: boolean) =>
    api('POST /projects/{project}/shown-modes', { project, filter, unblind });
  return (
    hidden > 0 && (
      <Notice tone="warn" className="flex flex-wrap items-center justify-between gap-3">
        <p className="min-w-0 flex-1">
          Left out, to keep reviews blind: {plural(hidden, 'run')}. Showing them is recorded, and
          you can then never review them.
        </p>
        {/* The warning stands beside the button, so the button need not ask again. */}
        <ActionButton size="sm" run={(ask) => ask((isSure) => show(isSure || couldReview > 0))}>
          Show them
        </ActionButton>
      </Notice>
    )
  );
}

/** What the figures leave out, and what is still being worked out. */
export function LeftOut({
  project,
  filter,
  coverage,
}: Scope & { coverage: ModeCoverage }): ReactNode {
  const { runs, waiting, outcomeHidden, gradingHidden, unread, unknown } = coverage;
  useRefreshWhile(isWorking(coverage), REFRESH_MS);
  const notes = [
    coverage.outcome === 'unknown' &&
      'No run is known to have failed, so those with no outcome are counted.',
    unknown > 0 && `Left out: ${plural(unknown, 'run')} with no outcome.`,
    coverage.inSample > 0 &&
      `Left out until labelled: ${plural(coverage.inSample, 'run')} in a random sample.`,
    outcomeHidden > 0 &&
      `Left out: ${plural(outcomeHidden, 'run')} whose outcome the project hides.`,
    gradingHidden > 0 && 'The project hides the reference, so modes from the grading are left out.',
    unread > 0 && `The rules could not read ${plural(unread, 'run')}.`,
  ];
  return (
    <>
      {isWorking(coverage) && (
        <Notice tone="accent" className="flex flex-col gap-2">
          {coverage.importing
            ? 'Runs are being imported.'
            : `Looking for failure modes: ${plural(waiting, 'run')} to go.`}{' '}
          This page fills in by itself.
          <Progress
            label="Runs read"
            done={runs - waiting}
            total={coverage.importing ? null : runs}
          />
        </Notice>
      )}
      {isWorking(coverage) && <WorkerNotice />}
      <HiddenFromModes {...{ project, filter, coverage }} />
      <Notice>{notes.filter(Boolean).join(' ')}</Notice>
    </>
  );
}
