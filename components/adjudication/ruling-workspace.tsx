'use client';

import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type ReactNode,
} from 'react';
import { errorMessage } from '@/lib/core/errors';
import type { DisputeReason } from '@/lib/core/protocol/dispute-reasons';
import { EditingReader } from '../answer/editing-reader';
import { api } from '../api/client';
import { useEvidence } from '../diagnosis/use-evidence';
import { drawReviews } from '../labels/review-cards';
import { ButtonLink } from '../ui/button';
import { EmptyState, Page } from '../ui/page';
import { createHearing, type Hearing } from './hearing';
import { RulingPane } from './ruling-pane';

function HearingView({
  hearing,
  onNext,
}: {
  hearing: Hearing;
  onNext(): Promise<void>;
}): ReactNode {
  const { dispute, target, editor } = hearing;
  useLayoutEffect(() => hearing.start(), [hearing]);
  const evidence = useEvidence(target);
  const { drawings } = evidence;
  const others = useMemo(
    () => [...drawReviews(dispute.labels.reviews), ...drawings],
    [dispute, drawings],
  );
  const marked = dispute.labels.reviews.flatMap((review) => review.answer.steps);
  return (
    <main className="h-full">
      <h1 className="sr-only">Adjudicate</h1>
      <EditingReader
        project={target.project}
        view={dispute.view}
        editor={editor}
        who="Ruling"
        others={others}
        range={marked.length ? { from: Math.min(...marked), to: Math.max(...marked) } : undefined}
        side={<RulingPane key={target.run} hearing={hearing} evidence={evidence} onNext={onNext} />}
      />
    </main>
  );
}

/** Works down the queue, starting from `run` when one is given. */
export function RulingWorkspace({
  project,
  run,
  reason,
}: {
  project: string;
  run?: string;
  reason?: DisputeReason;
}): ReactNode {
  const [screen, setScreen] = useState<{ hearing?: Hearing; ended?: boolean; error?: string }>({});
  const seen = useRef<string[]>([]);

  async function open(given?: string): Promise<void> {
    try {
      const claim = { project, run: given, reason, except: seen.current.slice(-1000) };
      const { dispute } = await api('POST /projects/{project}/disputes/claims', claim);
      if (!dispute) return setScreen({ ended: true });
      const { id } = dispute.view.run;
      seen.current.push(id);
      setScreen({ hearing: createHearing(project, dispute) });
      history.replaceState(
        null,
        '',
        `?${new URLSearchParams({ run: id, ...(reason && { reason }) })}`,
      );
    } catch (error) {
      setScreen({ ended: true, error: errorMessage(error) });
    }
  }
  const openFirst = useEffectEvent(() => void open(run));
  useEffect(() => openFirst(), []);

  if (screen.hearing) return <HearingView hearing={screen.hearing} onNext={() => open()} />;
  if (!screen.ended) return <main aria-busy className="h-full bg-surface" />;
  return (
    <Page width="narrow" title="Adjudicate">
      <EmptyState
        title={screen.error ? 'This dispute cannot be opened' : 'No more disputes for you'}
        description={
          screen.error ??
          'Any that you skipped, or that are waiting for someone else, are still in the queue.'
        }
        actions={<ButtonLink href={`/p/${project}/adjudicate`}>Back to the queue</ButtonLink>}
      />
    </Page>
  );
}
