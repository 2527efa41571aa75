import { useState, type ReactNode } from 'react';
import type { JobView } from '@/lib/core/api/jobs';
import { scanKindSchema, SECRET_KINDS, type ScanReport } from '@/lib/core/release/scan';
import { api } from '../api/client';
import { JobProgress } from '../api/job-progress';
import { useAction } from '../api/use-action';
import { Button } from '../ui/button';
import { Field, Textarea } from '../ui/field';
import { Notice } from '../ui/notice';
import { ScanHits, type RedactionProps } from './scan-hits';

export function SecretScan({ project, redaction, onChange }: RedactionProps): ReactNode {
  const action = useAction({ refresh: false });
  const [job, setJob] = useState<string>();
  const [report, setReport] = useState<ScanReport>();

  async function start(): Promise<void> {
    setJob((await api('POST /projects/{project}/release-scans', { project })).job.id);
  }
  async function show({ id, status }: JobView): Promise<void> {
    setJob(undefined);
    if (status === 'cancelled') return;
    const found = await api('GET /projects/{project}/release-scans/{job}', { project, job: id });
    // Names and addresses are often part of a task, so only secrets start out ticked.
    if (!report)
      onChange({ ...redaction, kinds: SECRET_KINDS.filter((kind) => found.totals[kind]) });
    setReport(found);
  }

  return (
    <section className="flex flex-col gap-3 border-t pt-4">
      <div className="flex items-start justify-between gap-4">
        <div>
          <h3 className="font-medium">Secrets and e-mail addresses</h3>
          <p className="text-muted">
            Scan before you publish. What you tick is masked in this release; the project’s runs
            stay as they are.
          </p>
        </div>
        <Button disabled={action.busy || job !== undefined} onClick={() => action.run(start)}>
          {report ? 'Scan again' : 'Scan'}
        </Button>
      </div>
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
      <details>
        <summary className="cursor-pointer text-muted">Mask other text</summary>
        <Field
          className="mt-2"
          label="Exact text to mask"
          hint="One a line, of four characters or more."
        >
          <Textarea name="texts" className="font-mono" spellCheck={false} />
        </Field>
      </details>
    </section>
  );
}
