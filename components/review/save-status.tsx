import { Check, CloudOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { AnswerSummary } from '../answer/answer-summary';
import { useEditor } from '../answer/editor';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import type { DraftSync } from './draft-sync';

export function SaveStatus({
  sync,
  afterSubmit,
}: {
  sync: DraftSync;
  afterSubmit?: boolean;
}): ReactNode {
  const { status, error, rival } = useStore(sync.state);
  const unsaved = error !== null || rival !== null;
  const done =
    status === 'saved'
      ? 'Draft saved'
      : status === 'idle' && afterSubmit && 'Last review submitted';
  return (
    <span
      role="status"
      className={`flex items-center gap-1 ${unsaved ? 'text-warn' : 'text-muted'}`}
    >
      {unsaved && <CloudOff className="size-3.5" />}
      {unsaved && 'Kept in this browser'}
      {!unsaved && status === 'saving' && 'Saving'}
      {!unsaved && done && <Check className="size-3.5 text-ok" />}
      {!unsaved && done}
    </span>
  );
}

/** Whatever stands between the draft and the server, with the way out. */
export function SaveProblems({ sync }: { sync: DraftSync }): ReactNode {
  const { status, error, rival, leaseLost } = useStore(sync.state);
  const { form } = useEditor();
  if (rival) {
    return (
      <Notice tone="warn" className="flex flex-col gap-2">
        Another tab has a different draft of this review:
        <div className="max-h-40 overflow-y-auto rounded bg-surface p-2 text-ink">
          <AnswerSummary answer={rival} taxonomies={[form.taxonomy]} />
        </div>
        <div className="flex gap-2">
          <Button size="sm" onClick={() => sync.resolve('mine')}>
            Keep the form as it is
          </Button>
          <Button size="sm" onClick={() => sync.resolve('theirs')}>
            Use the other draft
          </Button>
        </div>
      </Notice>
    );
  }
  if (status === 'signed_out') {
    return (
      <Notice tone="warn">
        You have been signed out. Your draft is safe here:{' '}
        <a href="/sign-in" target="_blank" className="link">
          sign in again
        </a>{' '}
        and it will be saved.
      </Notice>
    );
  }
  return (
    <Notice tone="warn">
      {error
        ? `${error} Your draft is kept in this browser and will be saved when it can be.`
        : leaseLost &&
          'Your lease ran out and someone else took this run. You can still submit: the review is kept, but does not count.'}
    </Notice>
  );
}
