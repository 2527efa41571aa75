import { useState, type ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { JobProgress } from '@/components/api/job-progress';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import { Field, Textarea } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import type { JobView } from '@/lib/core/api/jobs';
import {
  describeMask,
  scanKindSchema,
  type MaskView,
  type ScanReport,
} from '@/lib/core/release/scan';
import { ScanHits, type RedactionProps } from './scan-hits';

interface CarriedMasksProps {
  project: string;
  masks: MaskView[];
  onRemoved(): void;
}

export function CarriedMasks({ project, masks, onRemoved }: CarriedMasksProps): ReactNode {
  const [removing, setRemoving] = useState<MaskView>();
  if (masks.length === 0) return null;

  async function remove({ id }: MaskView): Promise<void> {
    await api('DELETE /projects/{project}/masks/{mask}', { project, mask: id });
    setRemoving(undefined);
    onRemoved();
  }

  return (
    <div className="overflow-hidden rounded-md border">
      <h4 className="bg-sunken px-4 py-2 font-medium">Masks carried over from earlier releases</h4>
      <ul className="max-h-64 divide-y overflow-y-auto">
        {masks.map((mask) => (
          <li key={mask.id} className="flex items-center justify-between gap-4 px-4 py-1">
            <span className="wrap-anywhere">{describeMask(mask)}</span>
            <Button
              size="sm"
              variant="ghost"
              aria-label={`Remove mask: ${describeMask(mask)}`}
              onClick={() => setRemoving(mask)}
            >
              Remove
            </Button>
          </li>
        ))}
      </ul>
      {removing && (
        <ActionDialog
          title="Remove this mask?"
          description={`${describeMask(removing)}. Later releases and exports of replays will show what it hides. Existing releases do not change.`}
          onClose={() => setRemoving(undefined)}
          verb="Remove mask"
          danger
          run={() => remove(removing)}
        />
      )}
    </div>
  );
}

interface Props extends RedactionProps {
  masks: MaskView[];
  report?: ScanReport;
  /** The texts to mask, as typed. */
  texts: string;
  onTexts(texts: string): void;
  onReport(job: string, report: ScanReport): void;
  onMaskRemoved(): void;
}

export function SecretScan(props: Props): ReactNode {
  const { project, redaction, onChange, masks, report, texts, onReport } = props;
  const [hadTexts] = useState(texts !== '');
  const action = useAction({ refresh: false });
  const [job, setJob] = useState<string>();

  async function start(): Promise<void> {
    setJob((await api('POST /projects/{project}/release-scans', { project })).job.id);
  }
  async function show({ id, status }: JobView): Promise<void> {
    setJob(undefined);
    if (status === 'cancelled') return;
    onReport(id, await api('GET /projects/{project}/release-scans/{job}', { project, job: id }));
  }

  return (
    <section className="flex flex-col gap-3 border-t pt-4">
      <div className="flex items-start justify-between gap-4">
        <div>
          <h3 className="font-medium">Secrets and e-mail addresses</h3>
          <p className="text-muted">
            Scan before you publish. What you tick or type is masked in this release and in every
            later one; the project’s runs stay as they are.
          </p>
        </div>
        <Button disabled={action.busy || job !== undefined} onClick={() => action.run(start)}>
          {report ? 'Scan again' : 'Scan'}
        </Button>
      </div>
      <CarriedMasks project={project} masks={masks} onRemoved={props.onMaskRemoved} />
      {job && (
        <JobProgress project={project} job={job} onEnd={(ended) => action.run(() => show(ended))} />
      )}
      <Notice tone="danger">{action.error}</Notice>
      <Notice tone="ok">
        {report?.hits.length === 0 &&
          'The scan found nothing. It reads text only, so look through any images yourself.'}
      </Notice>
      {report &&
        scanKindSchema.options.map((kind) => (
          <ScanHits key={kind} {...{ project, redaction, onChange, kind, report }} />
        ))}
      <details open={hadTexts}>
        <summary className="cursor-pointer text-muted">Mask other text</summary>
        <Field
          className="mt-2"
          label="Text to mask"
          hint="One a line, of four characters or more. It is found in any letter case, escaped or encoded."
        >
          <Textarea
            value={texts}
            onChange={({ target }) => props.onTexts(target.value)}
            className="font-mono"
            spellCheck={false}
          />
        </Field>
      </details>
    </section>
  );
}
