import { MessageSquare } from 'lucide-react';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { focusAtEnd } from '@/components/answer/editor';
import { SaveStatus } from '@/components/drafts/save-status';
import { awaitField, takeTypedAhead } from '@/components/trace/keyboard';
import { UnlessArchived } from '@/components/ui/archived';
import { Button, TextButton } from '@/components/ui/button';
import { Textarea } from '@/components/ui/form';
import type { RunComments } from './run-comments';

interface Props {
  comments: RunComments;
  step: number;
}

/** Opens a step's comment box. The step or the comments may still be loading, so keys wait for it. */
export function openComment({ comments, step }: Props): void {
  awaitField(() => comments.setState({ editing: null, wantsFocus: false }));
  comments.setState({ editing: step, wantsFocus: true });
  if (comments.getState().error) comments.getState().retry();
}

export function CommentButton(props: Props): ReactNode {
  return (
    <UnlessArchived>
      <Button
        size="sm"
        className="h-6! px-1.5!"
        aria-label="Comment"
        title="Comment on this step (Shift C)"
        onClick={() => openComment(props)}
      >
        <MessageSquare className="size-3.5" />
      </Button>
    </UnlessArchived>
  );
}

function CommentBox({ comments, step }: Props): ReactNode {
  const { yours, sync, wantsFocus, write } = useStore(comments);
  const text = yours.find((comment) => comment.step === step)?.text ?? '';
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!wantsFocus || !box.current) return;
    comments.setState({ wantsFocus: false });
    focusAtEnd(box.current);
    const typed = takeTypedAhead();
    if (typed) write(step, box.current.value + typed);
  }, [comments, step, sync, wantsFocus, write]);
  if (!sync) return <p className="text-muted">Loading the comments</p>;

  const close = (): void => comments.setState({ editing: null });
  return (
    <>
      <Textarea
        ref={box}
        rows={2}
        aria-label={`Your comment on step ${step}`}
        className="field-sizing-content max-h-48 min-h-14"
        value={text}
        onValue={(value) => write(step, value)}
        onKeyDown={({ key, nativeEvent }) =>
          key === 'Escape' && !nativeEvent.isComposing && close()
        }
      />
      <div className="flex items-center gap-3 text-xs">
        <p className="flex-1 text-muted">
          Others can read it once all the run&apos;s reviews are in.
        </p>
        <SaveStatus sync={sync} saved="Saved" />
        <Button size="sm" onClick={close}>
          Done
        </Button>
      </div>
    </>
  );
}

function Comment({
  by,
  text,
  children,
}: Record<'by' | 'text', string> & { children?: ReactNode }): ReactNode {
  return (
    <p className="whitespace-pre-wrap wrap-anywhere">
      <span className="font-medium">{by}: </span>
      {text} {children}
    </p>
  );
}

/** Under a step: everyone's comments on it that the viewer may read. */
export function StepComments(props: Props): ReactNode {
  const { comments, step } = props;
  const editing = useStore(comments, (state) => state.editing === step);
  const yours = useStore(comments, (state) => state.yours.find((each) => each.step === step)?.text);
  const others = useStore(comments, (state) => state.others).filter((each) => each.step === step);
  if (!editing && !yours && others.length === 0) return null;
  return (
    <div
      role="group"
      aria-label={`Comments on step ${step}`}
      className="mt-2 flex flex-col gap-1.5 rounded-md border border-accent/40 bg-surface px-2.5 py-2 text-[13px]"
    >
      {others.map(({ by, text }, index) => (
        <Comment key={index} by={by} text={text} />
      ))}
      {editing && <CommentBox {...props} />}
      {!editing && yours && (
        <Comment by="You" text={yours}>
          <UnlessArchived>
            <TextButton className="text-xs" onClick={() => openComment(props)}>
              Edit
            </TextButton>
          </UnlessArchived>
        </Comment>
      )}
    </div>
  );
}
