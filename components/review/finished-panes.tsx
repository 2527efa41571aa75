import type { ReactNode } from 'react';
import type { Assignment } from '@/lib/core/api/reviews';
import type { Answer } from '@/lib/core/labels/answer';
import { AnswerCard, Rationale } from '../answer/answer-card';
import { useEditor } from '../answer/editor';
import { Pane } from '../answer/pane';
import { useAction } from '../api/use-action';
import { useCommands } from '../trace/commands';
import { Button, ButtonLink } from '../ui/button';
import { Notice } from '../ui/notice';

export interface Feedback {
  correct: boolean;
  trusted: Answer;
}

/** After a training run: the annotator's answer beside the trusted one. */
export function FeedbackPane({
  feedback,
  onNext,
}: {
  feedback: Feedback;
  onNext(): Promise<void>;
}): ReactNode {
  const { draft, form } = useEditor();
  const action = useAction({ refresh: false });
  const next = (): void => void action.run(onNext);
  useCommands([{ id: 'next', label: 'Next run', keys: ['Mod+Enter'], group: 'Review', run: next }]);
  return (
    <Pane
      title="Feedback"
      footer={
        <Button variant="primary" disabled={action.busy} onClick={next}>
          Next run
        </Button>
      }
    >
      <Notice tone={feedback.correct ? 'ok' : 'warn'}>
        {feedback.correct
          ? 'Your answer matches the trusted label.'
          : 'Your answer differs from the trusted label. Both are marked in the run.'}
      </Notice>
      <AnswerCard title="Trusted label" answer={feedback.trusted} taxonomies={[form.taxonomy]} />
      <AnswerCard title="Your answer" answer={draft} taxonomies={[form.taxonomy]} />
    </Pane>
  );
}

/** A review that can no longer be changed, with the ruling if there is one. */
export function LockedPane({
  project,
  ruling,
}: {
  project: string;
  ruling: Assignment['ruling'];
}): ReactNode {
  const { draft, form } = useEditor();
  return (
    <Pane
      title="Your review"
      footer={<ButtonLink href={`/p/${project}/reviews`}>My reviews</ButtonLink>}
    >
      <Notice>This review is final and can no longer be revised.</Notice>
      <AnswerCard title="Your answer" answer={draft} taxonomies={[form.taxonomy]} />
      {ruling && (
        <AnswerCard title="Ruling" answer={ruling.answer} taxonomies={[form.taxonomy]}>
          <Rationale text={ruling.rationale} />
        </AnswerCard>
      )}
    </Pane>
  );
}
