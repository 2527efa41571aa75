import { createStore, type StoreApi } from 'zustand';
import type { Assignment } from '@/lib/core/api/reviews';
import type { InputOf, OutputOf } from '@/lib/core/api/routes';
import type { Draft } from '@/lib/core/labels/answer';
import { emptyDraft } from '@/lib/core/labels/edit-draft';
import { createEditor, type Editor } from '../answer/editor';
import { apiInTime } from '../api/api-in-time';
import { browserCopies } from '../drafts/browser-copies';
import { createDraftSync, type DraftSync } from '../drafts/draft-sync';
import { editorForm } from '../drafts/editor-form';
import { createActiveClock, type ActiveClock } from './active-clock';

const HEARTBEAT_MS = 30_000;
const SAVE = 'PUT /projects/{project}/runs/{run}/draft';

/** What the last save said about the annotator's place on the run. */
type Standing = Pick<OutputOf<typeof SAVE>, 'leaseLost' | 'review'>;

/** One annotator at work on one run. */
export interface OpenReview {
  assignment: Assignment;
  target: { project: string; run: string };
  editor: Editor;
  sync: DraftSync<Draft>;
  standing: StoreApi<Standing>;
  clock: ActiveClock;
}

export function openReview(project: string, assignment: Assignment): OpenReview {
  const target = { project, run: assignment.view.run.id };
  const editor = createEditor(assignment.form, assignment.draft ?? emptyDraft());
  const clock = createActiveClock(assignment.activeMs);
  const standing = createStore<Standing>(() => ({
    leaseLost: false,
    review: assignment.mode === 'revise' ? 'revisable' : null,
  }));
  async function save(change: Partial<InputOf<typeof SAVE>>): Promise<{ version: number }> {
    const reply = await apiInTime(SAVE, { ...change, ...target, activeMs: clock.read() });
    standing.setState({ leaseLost: reply.leaseLost, review: reply.review });
    return reply;
  }
  const sync = createDraftSync<Draft>({
    stored: assignment.draftState,
    form: editorForm(editor),
    // An assignment is one person's.
    copies: browserCopies(`draft:${project}:${target.run}:${assignment.id}`),
    save,
    renew: (sender) => save({ sender }),
  });
  return { assignment, target, editor, sync, standing, clock };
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
