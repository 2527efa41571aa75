import { MessageSquare } from 'lucide-react';
import { useEffect, useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/shallow';
import { StepLinks } from '@/components/answer/form-parts';
import type { DraftParts } from '@/components/drafts/draft-differences';
import { SaveProblems } from '@/components/drafts/save-status';
import { useAfterFirstPaint } from '@/components/trace/after-paint';
import type { Annotations, Mark } from '@/components/trace/annotations';
import { useCommandGroup } from '@/components/trace/commands';
import { takeTypedAhead } from '@/components/trace/keyboard';
import { Reader, type ReaderProps } from '@/components/trace/reader';
import { useReaderStore } from '@/components/trace/store/state';
import { useArchived } from '@/components/ui/archived';
import { TextButton } from '@/components/ui/button';
import { Notice } from '@/components/ui/status';
import type { StepComment } from '@/lib/core/api/comments';
import { createRunComments, type CommentsState, type RunComments } from './run-comments';
import { CommentButton, openComment, StepComments } from './step-comments';

function stepsOf(comments: StepComment[]): number[] {
  return [...new Set(comments.map(({ step }) => step))].sort((a, b) => a - b);
}

const commentedSteps = ({ yours, others }: CommentsState): number[] =>
  stepsOf([...yours, ...others]);

function partsOf(comments: StepComment[]): DraftParts {
  return Object.fromEntries(comments.map(({ step, text }) => [`Step ${step}`, text]));
}

/** Above the side pane: where others have commented, and any trouble with loading or saving. */
function CommentsBar({ comments }: { comments: RunComments }): ReactNode {
  const { yours, others, sync, error, retry } = useStore(comments);
  const reader = useReaderStore();
  function open(): void {
    const { current, panel, togglePanel, revealStep } = reader.getState();
    if (panel === 'skim') togglePanel('skim');
    revealStep(current);
    openComment({ comments, step: current });
  }
  useCommandGroup('Comments', [
    { label: 'Comment on this step', keys: ['C'], run: open, disabled: useArchived() },
  ]);
  useEffect(() => () => void takeTypedAhead(), []);
  return (
    <div className="flex shrink-0 flex-col gap-2 border-b px-3 py-2 text-[13px] empty:hidden">
      {others.length > 0 && (
        <p className="flex flex-wrap items-center gap-x-2">
          <MessageSquare aria-hidden className="size-3.5 text-muted" />
          Comments from others:
          <StepLinks steps={stepsOf(others)} />
        </p>
      )}
      {error && (
        <Notice tone="warn">
          The comments could not be loaded. <TextButton onClick={retry}>Load them again</TextButton>
        </Notice>
      )}
      {sync && <SaveProblems sync={sync} draft={yours} name="your comments" parts={partsOf} />}
    </div>
  );
}

/** The reader with comments under its steps. They load after the run, so as not to delay it. */
export function CommentedReader(props: ReaderProps): ReactNode {
  const { project, view, side, marks, stepActions, stepFooter } = props;
  const run = view.run.id;
  const comments = useMemo(() => createRunComments({ project, run }), [project, run]);
  const painted = useAfterFirstPaint();
  useEffect(() => (painted ? comments.getState().start() : undefined), [comments, painted]);

  const steps = useStore(comments, useShallow(commentedSteps));
  const allMarks = useMemo(() => {
    if (steps.length === 0) return marks;
    const added = steps.map((step): Mark => ({ step, label: 'Comment', tone: 'neutral' }));
    return [...(marks ?? []), ...added];
  }, [marks, steps]);
  const slots = useMemo(
    (): Annotations => ({
      stepActions: (step) => (
        <>
          <CommentButton comments={comments} step={step} />
          {stepActions?.(step)}
        </>
      ),
      stepFooter: (step) => (
        <>
          {stepFooter?.(step)}
          <StepComments comments={comments} step={step} />
        </>
      ),
    }),
    [comments, stepActions, stepFooter],
  );
  const pane = side && (
    <>
      <CommentsBar comments={comments} />
      {side}
    </>
  );
  return <Reader {...props} {...slots} marks={allMarks} side={pane} />;
}
