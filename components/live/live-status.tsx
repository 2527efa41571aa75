'use client';

import { Eye, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useUnblind } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { OutcomeBadge } from '@/components/trace/run-facts';
import { Button } from '@/components/ui/button';
import { Badge, Notice } from '@/components/ui/status';
import type { LiveRun, Warning } from '@/lib/core/api/live';

export function LiveState({ run }: { run: LiveRun }): ReactNode {
  if (run.catchingUp) return <Badge tone="accent">Open, catching up</Badge>;
  if (run.state === 'open') return <Badge tone="accent">Open</Badge>;
  if (run.closedBy === 'silence') return <Badge>Went silent</Badge>;
  if (!run.outcome) return <Badge>Closed</Badge>;
  return <OutcomeBadge outcome={run.outcome} />;
}

/** From this confidence on, the error has reached the outcome. */
const SURE = 0.8;

export function warningTone({ confidence }: Warning): 'danger' | 'warn' {
  return confidence >= SURE ? 'danger' : 'warn';
}

export function WarningText({ warning }: { warning: Warning | null }): ReactNode {
  if (!warning) return <span className="text-muted">Hidden, to keep you blind</span>;
  if (warning.suspectStep === null) return <span className="text-muted">No step is suspect</span>;
  return (
    <div className="flex flex-col items-start gap-1">
      <Badge tone={warningTone(warning)}>
        <TriangleAlert aria-hidden />
        Step {warning.suspectStep}, confidence {warning.confidence.toFixed(1)}
      </Badge>
      <span className="wrap-anywhere">{warning.feedback}</span>
    </div>
  );
}

interface ShowWarningsProps {
  project: string;
  ids: string[];
  onShown(): void;
}

export function ShowWarnings({ project, ids, onShown }: ShowWarningsProps): ReactNode {
  const action = useAction({ refresh: false });
  const { ask, dialog } = useUnblind();
  const show = async (): Promise<void> => {
    await ask((unblind) => api('POST /projects/{project}/live-watches', { project, ids, unblind }));
    onShown();
  };
  if (!ids.length) return dialog;
  return (
    <>
      <Notice tone="danger">{action.error}</Notice>
      <Button size="sm" onClick={() => action.run(show)}>
        <Eye aria-hidden />
        {ids.length === 1 ? 'Show the warning' : `Show ${ids.length} warnings`}
      </Button>
      {dialog}
    </>
  );
}

/** Live pages read again this often, while their tab is in view. */
export const POLLING = { refetchInterval: 2000 };
