import { Check, CloudOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/status';
import { DraftDifferences, type DraftParts } from './draft-differences';
import { CHOOSE, UNCONFIRMED, type DraftSync } from './draft-sync';

export function SaveStatus<T>({
  sync,
  idle,
  saved = 'Draft saved',
}: {
  sync: DraftSync<T>;
  /** What to say while nothing has been typed. */
  idle?: string;
  saved?: string;
}): ReactNode {
  const { status, error, other } = useStore(sync.state);
  const unsaved = error !== null || other !== null;
  const done = status === 'saved' ? saved : status === 'idle' && idle;
  return (
    <span
      role="status"
      className={`flex items-center gap-1 whitespace-nowrap ${unsaved ? 'text-warn' : 'text-muted'}`}
    >
      {unsaved && <CloudOff className="size-3.5" />}
      {unsaved && 'Kept in this browser'}
      {!unsaved && status === 'saving' && 'Saving'}
      {!unsaved && done && <Check className="size-3.5 text-ok" />}
      {!unsaved && done}
    </span>
  );
}

interface SaveProblemsProps<T> {
  sync: DraftSync<T>;
  /** What the form holds. */
  draft: T;
  /** Such as "this review". */
  name: string;
  /** What the form's button does, such as "published". */
  sent?: string;
  parts(draft: T, submitted: boolean): DraftParts;
  /** Why nothing more can be sent, if so. There is then nothing to choose between. */
  closed?: string | null;
}

/** Says why a draft cannot be saved, and offers what the person can do about it. */
export function SaveProblems<T>(props: SaveProblemsProps<T>): ReactNode {
  const { sync, draft, name, sent = 'submitted', parts, closed } = props;
  const { status, error, other, savedAfterAll } = useStore(sync.state);
  const differences = other && (
    <DraftDifferences mine={parts(draft, false)} other={parts(other.draft, other.submitted)} />
  );
  if (closed && (other || !error)) {
    return (
      <Notice tone="warn" className="flex flex-col gap-2">
        {other?.submitted && `You ${sent} ${name} in another tab. `}
        {closed}
        {differences}
      </Notice>
    );
  }
  if (other) {
    return (
      <Notice tone="warn" className="flex flex-col gap-2">
        {other.submitted
          ? `You ${sent} ${name} in another tab, and the form here is different:`
          : `Another tab has a different draft of ${name}:`}
        {differences}
        <div className="flex flex-wrap gap-2">
          <Button size="sm" onClick={() => sync.choose('mine')}>
            Keep the form as it is
          </Button>
          <Button size="sm" onClick={() => sync.choose('other')}>
            {other.submitted ? `Use what was ${sent}` : 'Use the other draft'}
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
  if (error) {
    return (
      <Notice tone="warn">
        {error} Your draft is kept in this browser and will be saved when it can be.
      </Notice>
    );
  }
  return (
    <Notice tone="ok">
      {savedAfterAll && 'It was saved. Only the server’s reply was lost on the way.'}
    </Notice>
  );
}

/** A submission's error. It is hidden once a draft is chosen or the submission proves stored. */
export function SubmitError<T>({
  sync,
  error,
}: {
  sync: DraftSync<T>;
  error: ReactNode;
}): ReactNode {
  const { other, savedAfterAll } = useStore(sync.state);
  const says = (text: string): boolean => typeof error === 'string' && error.endsWith(text);
  const outdated = (says(CHOOSE) && !other) || (says(UNCONFIRMED) && savedAfterAll);
  return <Notice tone="danger">{!outdated && error}</Notice>;
}
