import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { useEditor } from '../answer/editor';
import { answerParts } from '../drafts/answer-parts';
import { SaveProblems } from '../drafts/save-status';
import { Notice } from '../ui/notice';
import type { OpenReview } from './open-review';

const LEASE_LOST =
  'Your lease ran out and someone else took this run. You can still submit: the review is kept, but does not count.';
const NOT_YET =
  'These changes do not count yet. Your submitted review stands until you submit the revision, which you can do until the run closes.';
const CLOSED =
  'This run has closed, so your submitted review is final. These changes do not count, but you can still read them from My reviews.';

/** What stands between the draft and a review that counts. */
export function DraftNotices({ review: { sync, standing } }: { review: OpenReview }): ReactNode {
  const { draft, form } = useEditor();
  const { leaseLost, review } = useStore(standing);
  const changed = useStore(sync.state, ({ status, other }) => status !== 'idle' && !other);
  return (
    <>
      <SaveProblems
        sync={sync}
        draft={draft}
        name="this review"
        parts={(answer) => answerParts(answer, form.taxonomy)}
      />
      <Notice tone="warn">
        {leaseLost ? LEASE_LOST : changed && review && (review === 'final' ? CLOSED : NOT_YET)}
      </Notice>
    </>
  );
}
