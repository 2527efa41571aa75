import { createStore, type StoreApi } from 'zustand';
import { apiWithTimeout } from '@/components/api/client';
import { browserCopies } from '@/components/drafts/browser-copies';
import { createDraftSync, type DraftSync } from '@/components/drafts/draft-sync';
import type { ShownComment, StepComment } from '@/lib/core/api/comments';
import { errorMessage } from '@/lib/core/errors';

export interface CommentsState {
  yours: StepComment[];
  others: ShownComment[];
  /** Null until the comments have loaded. Nothing can be typed before then. */
  sync: DraftSync<StepComment[]> | null;
  /** Why they could not be loaded. */
  error: string | null;
  /** The step whose comment box is open. */
  editing: number | null;
  /** That box has yet to take the focus. */
  wantsFocus: boolean;
  /** Sets the caller's comment on a step. An empty one is removed. */
  write(step: number, text: string): void;
  /** Loads the comments, then keeps the caller's saved. Returns how to stop. */
  start(): () => void;
  /** Asks for the comments again, if they failed to load. */
  retry(): void;
}

/** The comments on one run, as one person sees them. */
export type RunComments = StoreApi<CommentsState>;

export function createRunComments(target: { project: string; run: string }): RunComments {
  return createStore<CommentsState>((set, get, store) => {
    let started = false;
    let stopSaving: (() => void) | undefined;

    async function load(): Promise<void> {
      set({ error: null });
      const reply = await apiWithTimeout('GET /projects/{project}/runs/{run}/comments', target);
      // An earlier request may have been answered meanwhile, and typing may have begun.
      if (get().sync) return;
      const { comments, ...stored } = reply.yours;
      set({ yours: comments, others: reply.others });
      const sync = createDraftSync<StepComment[]>({
        stored,
        form: {
          read: () => get().yours,
          write: (yours) => set({ yours }),
          subscribe: (onEdit) => store.subscribe((now, old) => now.yours === old.yours || onEdit()),
        },
        copies: browserCopies(`comments:${target.project}:${target.run}:${stored.user}`),
        save: ({ draft, ...version }) =>
          apiWithTimeout('PUT /projects/{project}/runs/{run}/comments', {
            ...target,
            ...version,
            comments: draft,
          }),
      });
      if (started) stopSaving = sync.start();
      set({ sync });
    }

    return {
      yours: [],
      others: [],
      sync: null,
      error: null,
      editing: null,
      wantsFocus: false,
      write(step, text) {
        const rest = get().yours.filter((comment) => comment.step !== step);
        set({ yours: (text ? [...rest, { step, text }] : rest).sort((a, b) => a.step - b.step) });
      },
      retry: () => void load().catch((error: unknown) => set({ error: errorMessage(error) })),
      start() {
        started = true;
        stopSaving = get().sync?.start();
        if (!stopSaving) get().retry();
        return () => {
          started = false;
          stopSaving?.();
        };
      },
    };
  });
}
