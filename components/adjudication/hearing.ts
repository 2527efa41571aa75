import { createStore, type StoreApi } from 'zustand';
import type { Dispute, DisputeKind } from '@/lib/core/api/rulings';
import type { Draft } from '@/lib/core/labels/answer';
import { emptyDraft } from '@/lib/core/labels/edit-draft';
import { createEditor, type Editor } from '../answer/editor';
import { localShelf } from '../answer/local-shelf';
import { api } from '../api/client';

const RENEW_MS = 5 * 60_000;

/** What a ruling holds besides its answer. */
export interface Grounds {
  rationale: string;
  disputeKind?: DisputeKind;
  compoundUpheld?: boolean;
}

/** One adjudicator at work on one dispute. */
export interface Hearing {
  dispute: Dispute;
  target: { project: string; run: string };
  editor: Editor;
  grounds: StoreApi<Grounds>;
  setGrounds(fields: Partial<Grounds>): void;
  /** Keeps the draft in this browser and the lease alive. Returns how to stop. */
  start(): () => void;
  /** The dispute is dealt with, so its draft can go. */
  finish(): void;
}

export function createHearing(project: string, dispute: Dispute): Hearing {
  const target = { project, run: dispute.view.run.id };
  const shelf = localShelf<{ draft: Draft; grounds: Grounds }>(`ruling:${project}:${target.run}`);
  const kept = shelf.entries()[0]?.[1];
  const parts = { ...dispute.form.parts };
  parts.correction ||= dispute.labels.reviews.some((review) => review.answer.correction);
  const editor = createEditor({ ...dispute.form, parts }, kept?.draft ?? emptyDraft());
  const grounds = createStore<Grounds>(() => kept?.grounds ?? { rationale: '' });
  const keep = (): void =>
    shelf.put('draft', { draft: editor.getState().draft, grounds: grounds.getState() });
  let finished = false;
  // A failure here costs nothing: ruling takes the lease again, and a forgotten one runs out.
  const hold = (held: boolean): void => {
    if (finished) return;
    const route = 'PUT /projects/{project}/runs/{run}/ruling-lease';
    void api(route, { ...target, held }, { keepalive: true }).catch(() => undefined);
  };

  return {
    dispute,
    target,
    editor,
    grounds,
    setGrounds(fields) {
      if (!editor.getState().frozen) grounds.setState(fields);
    },
    start() {
      const stops = [
        editor.subscribe((now, before) => now.draft === before.draft || keep()),
        grounds.subscribe(keep),
      ];
      const renewal = setInterval(() => document.hidden || hold(true), RENEW_MS);
      return () => {
        for (const stop of stops) stop();
        clearInterval(renewal);
        hold(false);
      };
    },
    finish() {
      finished = true;
      shelf.remove('draft');
    },
  };
}
