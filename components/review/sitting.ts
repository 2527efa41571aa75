import type { Assignment } from '@/lib/core/api/reviews';
import { emptyDraft } from '@/lib/core/labels/edit-draft';
import { createEditor, type Editor } from '../answer/editor';
import { localShelf } from '../answer/local-shelf';
import { apiInTime } from '../api/api-in-time';
import { createActiveClock, type ActiveClock } from './active-clock';
import { createDraftSync, type DraftSync } from './draft-sync';

const HEARTBEAT_MS = 30_000;

/** One annotator at work on one run. */
export interface Sitting {
  assignment: Assignment;
  target: { project: string; run: string };
  editor: Editor;
  sync: DraftSync;
  clock: ActiveClock;
}

export function createSitting(project: string, assignment: Assignment): Sitting {
  const target = { project, run: assignment.view.run.id };
  const editor = createEditor(assignment.form, assignment.draft ?? emptyDraft());
  const clock = createActiveClock(assignment.activeMs);
  const sync = createDraftSync({
    editor,
    version: assignment.draftVersion,
    shelf: localShelf(`draft:${project}:${target.run}:${assignment.id}`),
    save: (change) =>
      apiInTime('PUT /projects/{project}/runs/{run}/draft', {
        ...target,
        ...change,
        activeMs: clock.read(),
      }),
  });
  return { assignment, target, editor, sync, clock };
}

/** Starts saving and timing. The lease is renewed only while the annotator is at work. */
export function startSitting({ sync, clock }: Sitting): () => void {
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
