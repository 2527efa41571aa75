'use client';

import { useState, type ComponentProps, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { useApi } from '@/components/api/use-api';
import type { DraftParts } from '@/components/drafts/draft-differences';
import {
  DiscardButton,
  WithProjectDraft,
  type DraftEditor,
} from '@/components/drafts/project-draft';
import { SaveProblems, SaveStatus } from '@/components/drafts/save-status';
import { Button, ButtonLink } from '@/components/ui/button';
import { Field, Form, Input, NumberInput, Textarea } from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import { Card, EmptyState } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { ProjectDraft } from '@/lib/core/api/drafts';
import type { OutputOf } from '@/lib/core/api/routes';
import { sameData } from '@/lib/core/json';
import type { Publication } from '@/lib/core/release/publication';
import { SCAN_KINDS, SECRET_KINDS, type ScanReport } from '@/lib/core/release/scan';
import {
  countLeftOut,
  describeLeftOut,
  easierRunsWarning,
  nameIsTaken,
} from '@/lib/core/release/summary';
import { CheckedCut, type PendingCut } from './checked-cut';
import { Counts, LeftOutCounts } from './counts';
import { SecretScan } from './secret-scan';

type Preview = OutputOf<'GET /projects/{project}/release-preview'>;
type ReleaseDraft = ProjectDraft<'release'>;
type Split = keyof ReleaseDraft['splits'];

function Contents({
  preview: { labelled, successful, withheld, leftOut },
}: {
  preview: Preview;
}): ReactNode {
  return (
    <div className="flex flex-col gap-3 self-start rounded-md border p-3">
      <h3 className="font-medium">It would hold</h3>
      <Counts
        rows={[
          ['Runs with a final label', labelled],
          ['Other successful runs', successful],
          ['Of all those, without their trace', withheld],
        ]}
      />
      <h3 className="font-medium">It would leave out</h3>
      <LeftOutCounts leftOut={leftOut} />
      <Notice tone="warn">
        {leftOut.awaitingAdjudication > 0 && easierRunsWarning(leftOut.awaitingAdjudication)}
      </Notice>
    </div>
  );
}

interface CutReleaseProps {
  project: string;
  preview: Preview;
  /** The names of the project's releases. */
  taken: string[];
}

function releaseParts({
  name,
  notes,
  publication,
  splits,
  texts,
  ticks,
}: ReleaseDraft): DraftParts {
  return {
    Name: name,
    Notes: notes,
    'Web address': publication?.url,
    Creator: publication?.creator,
    'Date published': publication?.date,
    'Validation, % of tasks': splits.validation,
    'Test, % of tasks': splits.test,
    Seed: splits.seed,
    'Text to mask': texts,
    'Kinds ticked': ticks.kinds.map((kind) => SCAN_KINDS[kind][1]).join(', '),
    'Single values': `${ticks.hits.length} ticked, ${ticks.keep.length} left unmasked`,
  };
}

function ReleaseForm({
  project,
  preview,
  taken,
  editor,
}: CutReleaseProps & { editor: DraftEditor<ReleaseDraft> }): ReactNode {
  const { draft, start, edit, sync } = editor;
  const action = useAction({ refresh: false });
  const [pending, setPending] = useState<PendingCut>();
  const scan = useApi(
    'GET /projects/{project}/release-scans/{job}',
    { project, job: draft.scan ?? '' },
    { enabled: draft.scan !== undefined },
  );
  const texts = draft.texts.split('\n').map((line) => line.trim());
  const redaction = { ...draft.ticks, texts: texts.filter(Boolean) };
  const split = (name: Split): string => draft.splits[name] ?? String(preview.splits[name]);
  const splitInput = (name: Split, max?: number): ReactNode => (
    <NumberInput
      max={max}
      value={split(name)}
      onChange={({ target }) => edit({ splits: { ...draft.splits, [name]: target.value } })}
    />
  );

  const typed = (name: keyof Publication) => draft.publication?.[name]?.trim() || undefined;
  const publicationInput = (name: keyof Publication, props: ComponentProps<typeof Input>) => (
    <Input
      {...props}
      value={draft.publication?.[name] ?? ''}
      onChange={({ target }) =>
        edit({ publication: { ...draft.publication, [name]: target.value } })
      }
    />
  );

  function show(job: string, found: ScanReport): void {
    const { scan: earlier, ticks } = sync.form.read();
    // Names and addresses are often part of a task, so only secrets start out ticked.
    const secrets = earlier ? [] : SECRET_KINDS.filter((kind) => found.unmasked?.[kind]);
    edit({ scan: job, ticks: { ...ticks, kinds: [...new Set([...ticks.kinds, ...secrets])] } });
  }
  // Without a report the tick boxes are hidden, so what they chose must not be sent.
  const forgetScan = (): void => edit({ scan: undefined, ticks: start.ticks });

  async function check(): Promise<void> {
    const name = draft.name.trim();
    if (taken.includes(name)) throw new Error(nameIsTaken(name));
    const number = (of: Split): number => Number(split(of));
    const splits = { seed: number('seed'), validation: number('validation'), test: number('test') };
    const publication = { url: typed('url'), creator: typed('creator'), date: typed('date') };
    const contents = {
      project,
      notes: draft.notes.trim() || undefined,
      publication,
      redact: redaction,
    };
    const { job } = await api('POST /projects/{project}/release-scans', contents);
    setPending({ request: { ...contents, name, splits }, scan: job.id });
  }

  return (
    <>
      <Form onFields={() => action.run(check)}>
        <div className="grid gap-6 md:grid-cols-[1fr_22rem]">
          <div className="flex flex-col gap-4">
            <Field label="Name">
              <Input
                required
                maxLength={64}
                placeholder="Such as v1.0"
                autoComplete="off"
                value={draft.name}
                onChange={({ target }) => edit({ name: target.value })}
              />
            </Field>
            <Field label="Notes for the datasheet (optional)">
              <Textarea
                maxLength={5000}
                rows={2}
                value={draft.notes}
                onChange={({ target }) => edit({ notes: target.value })}
              />
            </Field>
            <div className="grid grid-cols-3 gap-x-3 gap-y-1">
              <Field label="Web address">
                {publicationInput('url', { type: 'url', maxLength: 500 })}
              </Field>
              <Field label="Creator">
                {publicationInput('creator', {
                  maxLength: 200,
                  placeholder: 'A team or organisation',
                })}
              </Field>
              <Field label="Date published">{publicationInput('date', { type: 'date' })}</Field>
              <p className="col-span-3 text-xs text-muted">
                Optional, for catalogues of data sets. Left empty, they are the release’s own
                datasheet, this project, and the day of its newest run or label.
              </p>
            </div>
            <div className="grid grid-cols-3 gap-x-3 gap-y-1">
              <Field label="Validation, % of tasks">{splitInput('validation', 100)}</Field>
              <Field label="Test, % of tasks">{splitInput('test', 100)}</Field>
              <Field label="Seed">{splitInput('seed')}</Field>
              <p className="col-span-3 text-xs text-muted">
                The rest is for training. While these three stay the same, every task keeps its
                split.
              </p>
            </div>
          </div>
          <Contents preview={preview} />
        </div>
        <SecretScan
          {...{ project, redaction }}
          masks={preview.masks}
          report={draft.scan === undefined ? undefined : scan.latest}
          texts={draft.texts}
          onTexts={(lines) => edit({ texts: lines })}
          onChange={({ kinds, hits, keep }) => edit({ ticks: { kinds, hits, keep } })}
          onReport={show}
          onMaskRemoved={forgetScan}
        />
        <Notice tone="warn">
          {scan.error &&
            `Your last scan cannot be shown, but what you ticked in it still applies. Scan again to see it. ${scan.error}`}
        </Notice>
        <SaveProblems sync={sync} draft={draft} name="this release" parts={releaseParts} />
        <Notice tone="danger">{action.error}</Notice>
        <div className="flex items-center gap-3 border-t pt-4">
          <Button type="submit" variant="primary" disabled={action.busy}>
            Cut release
          </Button>
          <DiscardButton {...editor} />
          {!sameData(draft, start) && <SaveStatus sync={sync} />}
        </div>
      </Form>
      {pending && (
        <CheckedCut
          {...pending}
          onCut={editor.clear}
          onBack={(found) => {
            setPending(undefined);
            if (found) show(pending.scan, found);
          }}
        />
      )}
    </>
  );
}

export function CutRelease(props: CutReleaseProps): ReactNode {
  const { project, preview } = props;
  if (preview.labelled + preview.successful === 0) {
    return (
      <EmptyState
        title="Nothing to release yet"
        description={`A run can be released once its reviewers agree or an adjudicator has ruled. ${countLeftOut(preview.leftOut) ? describeLeftOut(preview.leftOut) : 'The project has no runs yet.'}`}
        actions={
          <ButtonLink href={projectHref(project, 'dashboard')}>Open the dashboard</ButtonLink>
        }
      />
    );
  }
  return (
    <Card title="Cut a release">
      <WithProjectDraft project={project} subject="release">
        {(editor) => <ReleaseForm {...props} editor={editor} />}
      </WithProjectDraft>
    </Card>
  );
}
