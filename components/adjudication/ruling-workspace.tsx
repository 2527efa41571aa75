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
import { apiInTime } from '../api/api-in-time';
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

/** Works down the queue, starting from the run in the address if there is one. */
export function RulingWorkspace({
  project,
  reason,
}: {
  project: string;
  reason?: DisputeReason;
}): ReactNode {
  const [screen, setScreen] = useState<{ hearing?: Hearing; ended?: boolean; error?: string }>({});
  const seen = useRef<string[]>([]);

  async function open(given?: string): Promise<void> {
    try {
      const claim = { project, run: given, reason, except: seen.current.slice(-1000) };
      const { dispute } = await apiInTime('POST /projects/{project}/disputes/claims', claim);
      if (!dispute) return setScreen({ ended: true });
      seen.current.push(dispute.view.run.id);
      setScreen({ hearing: createHearing(project, dispute) });
    } catch (error) {
      setScreen({ ended: true, error: errorMessage(error) });
    }
  }
  // Not a prop: Back restores the props of the first dispute, and the address of the last.
  const openFirst = useEffectEvent(
    () => void open(new URLSearchParams(location.search).get('run') ?? undefined),
  );
  useEffect(() => openFirst(), []);
  useLayoutEffect(() => {
    const run = screen.hearing?.target.run;
    if (!run && (!screen.ended || screen.error)) return;
    const query = new URLSearchParams({ ...(run && { run }), ...(reason && { reason }) });
    history.replaceState(null, '', `${location.pathname}${query.size ? '?' : ''}${query}`);
  }, [screen, reason]);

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
