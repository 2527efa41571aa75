'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useLayoutEffect, useMemo, useState, type ReactNode } from 'react';
import { drawAnswer } from '@/components/answer/annotate';
import { EditingReader } from '@/components/answer/editing-reader';
import { apiWithTimeout } from '@/components/api/client';
import type { Assignment, EmptyQueue } from '@/lib/core/api/reviews';
import { errorMessage } from '@/lib/core/errors';
import type { Answer } from '@/lib/core/labels/answer';
import type { WhySkipped } from '@/lib/core/protocol/skip-reasons';
import { FeedbackPane, LockedPane, type Feedback } from './finished-panes';
import { openReview, startReview, type OpenReview } from './open-review';
import { ReviewPane } from './review-pane';
import { layOutNextRun, RunLayer } from './run-layer';
import { StartScreen } from './start-screen';

const shownBefore = new Set<string>();

/**
 * Back and Forward restore a page as the server first sent it, which may be many runs and edits ago.
 * This shows each `visit` once, and asks the server again when one returns. Key it by `visit`.
 */
export function FreshVisit({ visit, children }: { visit: string; children: ReactNode }): ReactNode {
  const router = useRouter();
  const [stale] = useState(() => shownBefore.has(visit));
  useEffect(() => {
    shownBefore.add(visit);
    if (stale) router.refresh();
  }, [router, stale, visit]);
  return stale ? <main aria-busy className="h-full bg-surface" /> : children;
}

/** The run under review, with the annotator's answer and whichever others they may see. */
function ReviewReader({
  review: { assignment, target, editor },
  side,
  trusted,
}: {
  review: OpenReview;
  side?: ReactNode;
  /** A training run's trusted label, once it has been answered. */
  trusted?: Answer;
}): ReactNode {
  const { ruling, suggestion } = assignment;
  const others = useMemo(
    () => [
      ...(suggestion ? [drawAnswer(suggestion, 'Model', 'accent')] : []),
      ...(trusted ? [drawAnswer(trusted, 'Trusted', 'ok')] : []),
      ...(ruling ? [drawAnswer(ruling.answer, 'Ruling', 'ok')] : []),
    ],
    [suggestion, trusted, ruling],
  );
  return (
    <EditingReader
      project={target.project}
      view={assignment.view}
      editor={editor}
      side={side}
      readOnly={assignment.mode === 'locked' || trusted !== undefined}
      others={others}
    />
  );
}

const LATE =
  'Your last review is kept but does not count, because the run had been given to someone else.';

/** A run fetched longer ago than this is asked for again, which also renews its lease. */
const FRESH_MS = 5 * 60_000;

interface Claim {
  assignment: Assignment | null;
  empty: EmptyQueue | null;
  note?: string;
}

interface Screen {
  review: OpenReview | null;
  empty: EmptyQueue | null;
  note: string | null;
  afterSubmit?: boolean;
  feedback?: Feedback;
}

/** A reload then comes back to this run, even after its lease has run out. */
function keepRunInAddress(run: string | undefined, keepStep: boolean): void {
  const step = keepStep && new URLSearchParams(location.search).get('step');
  const query = run ? `?${new URLSearchParams({ run, ...(step && { step }) })}` : '';
  // Passing Next's own state keeps its router from rendering again.
  history.replaceState(history.state, '', location.pathname + query);
}

export function ReviewWorkspace({ project, first }: { project: string; first: Claim }): ReactNode {
  const router = useRouter();
  const screenOf = ({ assignment, empty, note }: Claim): Screen => ({
    review: assignment && openReview(project, assignment),
    empty,
    note: note ?? null,
    feedback: assignment?.feedback ?? undefined,
  });
  const [screen, setScreen] = useState(() => screenOf(first));
  const { review, feedback } = screen;
  const [fetched, setFetched] = useState<{ after: OpenReview; screen: Screen; at: number }>();
  const ahead = fetched?.after === review ? fetched : undefined;

  useLayoutEffect(() => {
    if (review && review.assignment.mode !== 'locked') return startReview(review);
  }, [review]);

  const run = review?.target.run;
  useLayoutEffect(() => keepRunInAddress(run, run === first.assignment?.view.run.id), [run, first]);

  const claim = (after?: string): Promise<Screen> =>
    apiWithTimeout('POST /projects/{project}/claims', { project, after }).then(
      screenOf,
      (error: unknown) => ({
        review: null,
        empty: null,
        note: `No run could be opened. ${errorMessage(error)}`,
      }),
    );
  const next = async (): Promise<void> => setScreen(await claim());
  if (!review) return <StartScreen {...screen} project={project} onStart={next} />;

  const { assignment, target, sync, clock } = review;
  // Once the answer is complete the next run is fetched, and rendered out of sight.
  const fetchAhead = async (): Promise<void> => {
    if (assignment.mode !== 'review') return;
    setFetched({ after: review, screen: await claim(target.run), at: Date.now() });
  };
  const following = (): Screen | Promise<Screen> =>
    ahead?.screen.review && Date.now() - ahead.at < FRESH_MS ? ahead.screen : claim(target.run);
  const submit = async (answer: Answer): Promise<void> => {
    const { guidelineVersion } = assignment.form;
    const submission = { ...target, answer, guidelineVersion, activeMs: clock.read() };
    layOutNextRun();
    // The next run is shown only once the review is acknowledged.
    const [result, claimed] = await Promise.all([
      sync.submit((version) =>
        apiWithTimeout('POST /projects/{project}/runs/{run}/review', { ...submission, ...version }),
      ),
      assignment.mode === 'review' ? following() : null,
    ]);
    if (result?.feedback) setScreen({ ...screen, feedback: result.feedback });
    else if (assignment.mode === 'revise') router.push(`/p/${project}/reviews`);
    else
      setScreen({
        ...(claimed ?? (await claim())),
        ...(result?.counted === false ? { note: LATE } : { afterSubmit: true }),
      });
  };
  const skip = async (why?: WhySkipped): Promise<void> => {
    await sync.flush();
    await apiWithTimeout('POST /projects/{project}/runs/{run}/skip', { ...target, ...why });
    await next();
  };

  let side = (
    <ReviewPane
      review={review}
      note={screen.note}
      afterSubmit={screen.afterSubmit}
      onComplete={fetchAhead}
      onSubmit={submit}
      onSkip={skip}
      onNext={next}
    />
  );
  if (feedback) side = <FeedbackPane feedback={feedback} onNext={next} />;
  else if (assignment.mode === 'locked')
    side = <LockedPane project={project} assignment={assignment} />;
  const upcoming = ahead?.screen.review;
  return (
    <main className="relative h-full">
      <h1 className="sr-only">Review</h1>
      {/* One list with keys, so that the hidden reader is kept when its turn comes. */}
      {[
        <RunLayer key={assignment.id} shown>
          <ReviewReader review={review} side={side} trusted={feedback?.trusted} />
        </RunLayer>,
        upcoming && (
          <RunLayer key={upcoming.assignment.id} shown={false}>
            {/* An empty side pane gives the steps the width that they will have. */}
            <ReviewReader review={upcoming} side={<></>} />
          </RunLayer>
        ),
      ]}
    </main>
  );
}
