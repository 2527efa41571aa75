'use client';

import { useState, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button, ButtonLink } from '@/components/ui/button';
import { Field, Form, Input, NumberInput, Textarea, type FormFields } from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import { Card, EmptyState } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { OutputOf } from '@/lib/core/api/routes';
import { NO_REDACTION, SECRET_KINDS, type ScanReport } from '@/lib/core/release/scan';
import { countLeftOut, describeLeftOut, easierRunsWarning } from '@/lib/core/release/summary';
import { CheckedCut, type PendingCut } from './checked-cut';
import { Counts, LeftOutCounts } from './counts';
import { SecretScan } from './secret-scan';

type Preview = OutputOf<'GET /projects/{project}/release-preview'>;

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

export function CutRelease({ project, preview }: { project: string; preview: Preview }): ReactNode {
  const action = useAction({ refresh: false });
  const [redaction, setRedaction] = useState(NO_REDACTION);
  const [report, setReport] = useState<ScanReport>();
  const [pending, setPending] = useState<PendingCut>();
  const { splits, masks } = preview;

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

  function show(found?: ScanReport): void {
    setReport(found);
    // Without a report the tick boxes are hidden, so what they chose must not be sent.
    if (!found) return setRedaction(NO_REDACTION);
    if (report) return;
    // Names and addresses are often part of a task, so only secrets start out ticked.
    const kinds = SECRET_KINDS.filter((kind) => found.unmasked?.[kind]);
    setRedaction({ ...redaction, kinds: [...new Set([...redaction.kinds, ...kinds])] });
  }

  async function check(field: FormFields): Promise<void> {
    const number = (name: string): number => Number(field(name));
    const texts = field('texts')
      .split('\n')
      .map((line) => line.trim());
    const contents = {
      project,
      notes: field('notes').trim() || undefined,
      redact: { ...redaction, texts: texts.filter(Boolean) },
    };
    const request = {
      ...contents,
      name: field('name'),
      splits: { seed: number('seed'), validation: number('validation'), test: number('test') },
    };
    const { job } = await api('POST /projects/{project}/release-scans', contents);
    setPending({ request, scan: job.id });
  }

  return (
    <Card title="Cut a release">
      <Form onFields={(field) => action.run(() => check(field))}>
        <div className="grid gap-6 md:grid-cols-[1fr_22rem]">
          <div className="flex flex-col gap-4">
            <Field label="Name">
              <Input
                name="name"
                required
                maxLength={64}
                placeholder="Such as v1.0"
                autoComplete="off"
              />
            </Field>
            <Field label="Notes for the datasheet (optional)">
              <Textarea name="notes" maxLength={5000} rows={2} />
            </Field>
            <div className="grid grid-cols-3 gap-x-3 gap-y-1">
              <Field label="Validation, % of tasks">
                <NumberInput name="validation" max={100} defaultValue={splits.validation} />
              </Field>
              <Field label="Test, % of tasks">
                <NumberInput name="test" max={100} defaultValue={splits.test} />
              </Field>
              <Field label="Seed">
                <NumberInput name="seed" defaultValue={splits.seed} />
              </Field>
              <p className="col-span-3 text-xs text-muted">
                The rest is for training. While these three stay the same, every task keeps its
                split.
              </p>
            </div>
          </div>
          <Contents preview={preview} />
        </div>
        <SecretScan
          {...{ project, redaction, masks, report }}
          onChange={setRedaction}
          onReport={show}
        />
        <Notice tone="danger">{action.error}</Notice>
        <div className="border-t pt-4">
          <Button type="submit" variant="primary" disabled={action.busy}>
            Cut release
          </Button>
        </div>
      </Form>
      {pending && (
        <CheckedCut
          {...pending}
          onBack={(found) => {
            setPending(undefined);
            if (found) show(found);
          }}
        />
      )}
    </Card>
  );
}
