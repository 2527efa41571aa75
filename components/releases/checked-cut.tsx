import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { JobProgress } from '@/components/api/job-progress';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { projectHref } from '@/components/ui/links';
import { Notice } from '@/components/ui/status';
import type { JobView } from '@/lib/core/api/jobs';
import type { InputOf } from '@/lib/core/api/routes';
import { describeSecrets, type ScanReport } from '@/lib/core/release/scan';

export interface PendingCut {
  request: InputOf<'POST /projects/{project}/releases'>;
  /** The scan of what this request would release. */
  scan: string;
}

interface Props extends PendingCut {
  /** Back to the form, with what the scan found if it got that far. */
  onBack(report?: ScanReport): void;
  /** The release has been asked for, and its page is about to open. */
  onCut(): Promise<void>;
}

/** Cuts the release once its scan finds no secret, or once the lead accepts those that it finds. */
export function CheckedCut({ request, scan, onBack, onCut }: Props): ReactNode {
  const { project } = request;
  const router = useRouter();
  const action = useAction({ refresh: false });
  const [report, setReport] = useState<ScanReport>();
  const secrets = describeSecrets(report?.unmasked);

  async function cut(): Promise<void> {
    const { id } = await api('POST /projects/{project}/releases', request);
    await onCut();
    router.push(projectHref(project, `releases/${id}`));
  }
  async function decide({ status }: JobView): Promise<void> {
    if (status === 'cancelled') return onBack();
    const found = await api('GET /projects/{project}/release-scans/{job}', { project, job: scan });
    setReport(found);
    if (!describeSecrets(found.unmasked)) await cut();
  }

  return (
    <Dialog
      title={secrets ? 'This release would hold secrets' : 'Checking for secrets'}
      description={
        secrets
          ? `The scan found ${secrets} that no mask covers. Nothing has been released yet.`
          : 'Keep this open until the scan ends. If you leave before then, no release is cut.'
      }
      onClose={() => onBack(report)}
    >
      {!report && !action.error && (
        <JobProgress project={project} job={scan} onEnd={(job) => action.run(() => decide(job))} />
      )}
      <Notice tone="danger">{action.error}</Notice>
      {(secrets || action.error) && (
        <DialogActions>
          {secrets && (
            <Button disabled={action.busy} onClick={() => action.run(cut)}>
              Cut with secrets
            </Button>
          )}
          <Button variant="primary" onClick={() => onBack(report)}>
            {secrets ? 'Choose what to mask' : 'Back to the form'}
          </Button>
        </DialogActions>
      )}
    </Dialog>
  );
}
