import { useState, type ReactNode } from 'react';
import type { RunLabels } from '@/lib/core/api/labels';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { Button, ButtonLink } from '../ui/button';
import { Notice } from '../ui/notice';
import { ReasonDialog } from './reason-dialog';

/** What a lead or an adjudicator can do with a run in each state. */
export function CurationButtons({
  target,
  labels,
  mayRule,
}: {
  target: { project: string; run: string };
  labels: RunLabels;
  mayRule: boolean;
}): ReactNode {
  const action = useAction();
  const [asking, ask] = useState<'exclude' | 'pin'>();
  const { state, finalLabel, precedentNote } = labels;
  const exclude = (reason: string | null): Promise<boolean> =>
    action.run(() => api('PUT /projects/{project}/runs/{run}/exclusion', { ...target, reason }));
  const pin = (note: string | null): Promise<boolean> =>
    action.run(() => api('PUT /projects/{project}/runs/{run}/precedent', { ...target, note }));
  const reopen = (): Promise<boolean> =>
    action.run(() => api('POST /projects/{project}/runs/{run}/reopening', target));
  const button = (label: string, onClick: () => unknown): ReactNode => (
    <Button size="sm" disabled={action.busy} onClick={onClick}>
      {label}
    </Button>
  );

  return (
    <>
      <Notice tone="danger">{action.error}</Notice>
      <div className="flex flex-wrap gap-2">
        {state === 'disputed' && mayRule && (
          <ButtonLink
            size="sm"
            variant="primary"
            href={`/p/${target.project}/adjudicate/rule?run=${target.run}`}
          >
            Rule on it
          </ButtonLink>
        )}
        {finalLabel && button(state === 'ruled' ? 'Reopen' : 'Send for a spot check', reopen)}
        {precedentNote !== null && button('Unpin', () => pin(null))}
        {state === 'ruled' &&
          precedentNote === null &&
          button('Pin as a precedent', () => ask('pin'))}
        {state === 'excluded'
          ? button('Bring back', () => exclude(null))
          : button('Exclude', () => ask('exclude'))}
      </div>
      {asking && (
        <ReasonDialog
          purpose={asking}
          onGiven={asking === 'pin' ? pin : exclude}
          onClose={() => ask(undefined)}
        />
      )}
    </>
  );
}
