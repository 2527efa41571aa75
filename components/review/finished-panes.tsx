import type { ReactNode } from 'react';
import { AnswerCard, Rationale } from '@/components/answer/answer-summary';
import { useEditor } from '@/components/answer/editor';
import { Pane } from '@/components/answer/form-parts';
import { useAction } from '@/components/api/use-action';
import { CurrentTraining } from '@/components/calibration/training';
import { useCommands } from '@/components/trace/commands';
import { UnlessArchived, useArchived } from '@/components/ui/archived';
import { Button, ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/status';
import type { Feedback } from '@/lib/core/api/calibration';
import type { Assignment } from '@/lib/core/api/reviews';
import { forSubmission } from '@/lib/core/labels/shown-fields';

export type { Feedback };

/** After a training run: the annotator's answer beside the trusted one. */
export function FeedbackPane({
  feedback,
  onNext,
}: {
  feedback: Feedback;
  onNext(): Promise<void>;
}): ReactNode {
  const { draft, form } = useEditor();
  const answer = forSubmission(draft, { as: 'review', parts: form.parts });
  const action = useAction({ refresh: false });
  const next = (): void => void action.run(onNext);
  useCommands([{ label: 'Next run', keys: ['Mod+Enter'], group: 'Review', run: next }]);
  return (
    <Pane
      title="Feedback"
      footer={
        <UnlessArchived>
          <Button variant="primary" disabled={action.busy} onClick={next}>
            Next run
          </Button>
        </UnlessArchived>
      }
    >
      <Notice tone={feedback.correct ? 'ok' : 'warn'}>
        {feedback.correct
          ? 'Your answer matches the trusted label.'
          : 'Your answer differs from the trusted label. Both are marked in the run.'}
      </Notice>
      <CurrentTraining brief />
      <AnswerCard title="Trusted label" answer={feedback.trusted} taxonomies={[form.taxonomy]} />
      <AnswerCard title="Your answer" answer={answer} taxonomies={[form.taxonomy]} />
    </Pane>
  );
}

/** A review that can no longer be changed, with the ruling if there is one. */
export function LockedPane({
  project,
  assignment: { view, ruling, unsubmittedRevision },
}: {
  project: string;
  assignment: Assignment;
}): ReactNode {
  const { draft, form } = useEditor();
  const archived = useArchived();
  return (
    <Pane
      title="Your review"
      subtitle={view.run.runName}
      footer={<ButtonLink href={`/p/${project}/reviews`}>My reviews</ButtonLink>}
    >
      <Notice>
        {archived
          ? 'This is your work as you left it, submitted or not.'
          : 'This review is final and can no longer be revised.'}
      </Notice>
      <AnswerCard title="Your answer" answer={draft} taxonomies={[form.taxonomy]} />
      {unsubmittedRevision && (
        <>
          <Notice tone="warn">
            You changed this review, but it became final before you submitted the changes. They do
            not count.
          </Notice>
          <AnswerCard
            title="Your unsubmitted revision"
            answer={unsubmittedRevision}
            taxonomies={[form.taxonomy]}
          />
        </>
      )}
      {ruling && (
        <AnswerCard title="Ruling" answer={ruling.answer} taxonomies={[form.taxonomy]}>
          <Rationale ruling={ruling} />
        </AnswerCard>
      )}
    </Pane>
  );
}
