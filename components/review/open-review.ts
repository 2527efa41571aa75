import { createStore, type StoreApi } from 'zustand';
import { createEditor, type Editor } from '@/components/answer/editor';
import { apiWithTimeout } from '@/components/api/client';
import { editorForm } from '@/components/drafts/answer-draft';
import { browserCopies } from '@/components/drafts/browser-copies';
import { createDraftSync, type DraftSync } from '@/components/drafts/draft-sync';
import type { Assignment } from '@/lib/core/api/reviews';
import type { InputOf, OutputOf } from '@/lib/core/api/routes';
import type { Draft } from '@/lib/core/labels/answer';
import { emptyDraft } from '@/lib/core/labels/edit-draft';

/** People read without touching the keys or mouse, so only a longer pause counts as a break. */
const IDLE_MS = 120_000;
const EVENTS = ['keydown', 'pointermove', 'pointerdown', 'wheel'] as const;

export interface ActiveClock {
  /** Milliseconds spent with the page visible and in use, earlier visits included. */
  read(): number;
  /** Returns how to stop. */
  start(): () => void;
}

function createActiveClock(before: number): ActiveClock {
  let total = before;
  let last: number | null = null;
  const touch = (): void => {
    const now = performance.now();
    if (last !== null && now - last <= IDLE_MS) total += now - last;
    last = document.hidden ? null : now;
  };
  return {
    read: () => Math.round(total),
    start() {
      const listening = new AbortController();
      const options = { signal: listening.signal, passive: true, capture: true };
      for (const event of [...EVENTS, 'visibilitychange'])
        document.addEventListener(event, touch, options);
      touch();
      return () => listening.abort();
    },
  };
}

const HEARTBEAT_MS = 30_000;
const SAVE = 'PUT /projects/{project}/runs/{run}/draft';

/** Whether the annotator still holds the run and can revise their review, as of the last save. */
type ReviewStatus = Pick<OutputOf<typeof SAVE>, 'leaseLost' | 'review'>;

/** One annotator at work on one run. */
export interface OpenReview {
  assignment: Assignment;
  target: { project: string; run: string };
  editor: Editor;
  sync: DraftSync<Draft>;
  reviewStatus: StoreApi<ReviewStatus>;
  clock: ActiveClock;
  /** Asks whether the run has closed, without saving the draft. */
  checkStatus(): void;
}

export function openReview(project: string, assignment: Assignment): OpenReview {
  const target = { project, run: assignment.view.run.id };
  const editor = createEditor(assignment.form, assignment.draft ?? emptyDraft());
  const clock = createActiveClock(assignment.activeMs);
  const reviewStatus = createStore<ReviewStatus>(() => ({
    leaseLost: false,
    review: assignment.mode === 'revise' ? 'revisable' : null,
  }));
  async function save(change: Partial<InputOf<typeof SAVE>>): Promise<{ version: number }> {
    const reply = await apiWithTimeout(SAVE, { ...change, ...target, activeMs: clock.read() });
    reviewStatus.setState({ leaseLost: reply.leaseLost, review: reply.review });
    return reply;
  }
  const sync = createDraftSync<Draft>({
    stored: assignment.draftState,
    form: editorForm(editor),
    // The assignment's id keeps apart the drafts of people who share a browser.
    copies: browserCopies(`draft:${project}:${target.run}:${assignment.id}`),
    save,
    renew: (sender) => save({ sender }),
  });
  // If this fails the form stays open, and the server still refuses a revision of a closed run.
  const checkStatus = (): void =>
    void save({ sender: { user: assignment.draftState.user, tab: 'status' } }).catch(
      () => undefined,
    );
  sync.state.subscribe(({ other }, old) => {
    if (other && other !== old.other) checkStatus();
  });
  return { assignment, target, editor, sync, reviewStatus, clock, checkStatus };
}

/** Starts saving and timing. The lease is renewed only while the annotator is at work. */
export function startReview({ sync, clock }: OpenReview): () => void {
  const stops = [clock.start(), sync.start()];
  let reported = clock.read();
  const report = (): void => {
    if (clock.read() > reported) void sync.flush();
    reported = clock.read();
  };
  const heartbeat = setInterval(report, HEARTBEAT_MS);
  const listening = new AbortController();
  window.addEventListener('online', sync.flush, listening);
  document.addEventListener('visibilitychange', report, listening);
  return () => {
    clearInterval(heartbeat);
    listening.abort();
    for (const stop of stops) stop();
  };
}
