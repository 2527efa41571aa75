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
import { EditingReader } from '@/components/answer/editing-reader';
import { apiWithTimeout } from '@/components/api/client';
import { useEvidence } from '@/components/diagnosis/evidence-panel';
import { newTabName } from '@/components/drafts/browser-copies';
import { Button, ButtonLink } from '@/components/ui/button';
import { EmptyState, Page } from '@/components/ui/page';
import { errorMessage, isRefusal } from '@/lib/core/errors';
import type { DisputeReason } from '@/lib/core/protocol/run-state';
import { stepNumberSchema } from '@/lib/core/trace/step';
import { openDispute, type OpenDispute } from './open-dispute';
import { drawReviews } from './review-cards';
import { RulingPane } from './ruling-pane';

function DisputeView({
  opened,
  onNext,
}: {
  opened: OpenDispute;
  onNext(ruled?: boolean): Promise<void>;
}): ReactNode {
  const { dispute, target, editor } = opened;
  useLayoutEffect(() => opened.start(), [opened]);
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
        side={<RulingPane key={target.run} opened={opened} evidence={evidence} onNext={onNext} />}
      />
    </main>
  );
}

interface Screen {
  opened?: OpenDispute;
  ended?: boolean;
  error?: string;
  /** This person's ruling on the previous run, or on the run in the address, has been saved. */
  ruled?: boolean;
}

/** A dispute and the step to open it at. Without a run, it is the next in the queue. */
interface Place {
  run?: string;
  around?: number;
}

function placeInAddress(): Place {
  const query = new URLSearchParams(location.search);
  const run = query.get('run');
  return run ? { run, around: stepNumberSchema.safeParse(Number(query.get('step'))).data } : {};
}

function endTitle({ error, ruled }: Screen): string {
  if (!error) return 'No more disputes for you';
  return ruled ? 'Your ruling was saved' : 'This dispute cannot be opened';
}

/** Works down the queue, starting from the run in the address if there is one. */
export function RulingWorkspace({
  project,
  reason,
}: {
  project: string;
  reason?: DisputeReason;
}): ReactNode {
  const [screen, setScreen] = useState<Screen>({});
  const [tab] = useState(newTabName);
  const seen = useRef<string[]>([]);

  async function open(place: Place, ruled?: boolean): Promise<void> {
    try {
      const claim = { project, ...place, reason, tab, except: seen.current.slice(-1000) };
      const { dispute } = await apiWithTimeout('POST /projects/{project}/disputes/claims', claim);
      if (!dispute) return setScreen({ ended: true });
      seen.current.push(dispute.view.run.id);
      setScreen({ opened: openDispute(project, dispute, tab) });
    } catch (error) {
      const cause = `${ruled ? 'The next dispute could not be opened. ' : ''}${errorMessage(error)}`;
      const ruledBefore = isRefusal(error) && error.details?.ruledByYou === true;
      setScreen({ ended: true, error: cause, ruled: ruled || ruledBefore });
    }
  }
  // The run comes from the address, because Back restores the props of the first dispute opened.
  const openFirst = useEffectEvent(() => void open(placeInAddress()));
  useEffect(() => openFirst(), []);
  useLayoutEffect(() => {
    const run = screen.opened?.target.run;
    if (!run && (!screen.ended || screen.error)) return;
    const query = new URLSearchParams({ ...(run && { run }), ...(reason && { reason }) });
    const shown = placeInAddress();
    if (shown.run === run && shown.around) query.set('step', String(shown.around));
    history.replaceState(null, '', `${location.pathname}${query.size ? '?' : ''}${query}`);
  }, [screen, reason]);

  if (screen.opened)
    return <DisputeView opened={screen.opened} onNext={(ruled) => open({}, ruled)} />;
  if (!screen.ended) return <main aria-busy className="h-full bg-surface" />;
  return (
    <Page width="narrow" title="Adjudicate">
      <EmptyState
        title={endTitle(screen)}
        description={
          screen.error ??
          'Any that you skipped, or that are waiting for someone else, are still in the queue.'
        }
        actions={
          <>
            {screen.ruled && (
              <Button variant="primary" onClick={() => open({}, true)}>
                Next dispute
              </Button>
            )}
            <ButtonLink href={`/p/${project}/adjudicate`}>Back to the queue</ButtonLink>
          </>
        }
      />
    </Page>
  );
}
