import { createEditor, type Editor } from '@/components/answer/editor';
import { api, apiWithTimeout } from '@/components/api/client';
import { rulingForm } from '@/components/drafts/answer-draft';
import { browserCopies } from '@/components/drafts/browser-copies';
import { createDraftSync, type DraftSync } from '@/components/drafts/draft-sync';
import type { RulingDraft } from '@/lib/core/api/drafts';
import type { Dispute } from '@/lib/core/api/rulings';

const RENEW_MS = 5 * 60_000;

/** One adjudicator at work on one dispute. */
export interface OpenDispute {
  dispute: Dispute;
  target: { project: string; run: string };
  editor: Editor;
  sync: DraftSync<RulingDraft>;
  /** Keeps the draft saved and the lease alive. Returns how to stop. */
  start(): () => void;
}

/** Holds a dispute's lease for as long as this tab shows it. Returns how to let go. */
function holdLease(lease: { project: string; run: string; tab: string }): () => void {
  // Errors are ignored: submitting a ruling takes the lease again, and an unreleased lease expires.
  const hold = (held: boolean): void => {
    const route = 'PUT /projects/{project}/runs/{run}/ruling-lease';
    void api(route, { ...lease, held }, { keepalive: true }).catch(() => undefined);
  };
  const renew = (): void => void (document.hidden || hold(true));
  const renewal = setInterval(renew, RENEW_MS);
  const listening = new AbortController();
  document.addEventListener('visibilitychange', renew, listening);
  // React is not told when its tab closes.
  window.addEventListener('pagehide', () => hold(false), listening);
  return () => {
    clearInterval(renewal);
    listening.abort();
    hold(false);
  };
}

/** `tab` identifies the browser tab that claimed the dispute. */
export function openDispute(project: string, dispute: Dispute, tab: string): OpenDispute {
  const target = { project, run: dispute.view.run.id };
  const { draft, ...stored } = dispute.draft;
  const { answer, ...details } = draft;
  const parts = { ...dispute.form.parts };
  parts.correction ||= dispute.labels.reviews.some((review) => review.answer.correction);
  const editor = createEditor({ ...dispute.form, parts }, answer, details);
  const sync = createDraftSync<RulingDraft>({
    stored,
    form: rulingForm(editor),
    copies: browserCopies(`ruling-draft:${project}:${target.run}:${stored.user}`),
    save: (change) =>
      apiWithTimeout('PUT /projects/{project}/runs/{run}/ruling-draft', { ...target, ...change }),
  });
  return {
    dispute,
    target,
    editor,
    sync,
    start() {
      const stops = [sync.start(), holdLease({ ...target, tab })];
      return () => stops.forEach((stop) => stop());
    },
  };
}
