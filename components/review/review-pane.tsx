import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { Answer } from '@/lib/core/labels/answer';
import { markDecisive } from '@/lib/core/labels/edit-draft';
import { forSubmission } from '@/lib/core/labels/shown-fields';
import { answerProblems, earlierUnrecovered } from '@/lib/core/protocol/check-answer';
import { AnswerCard } from '../answer/answer-card';
import { AnswerForm } from '../answer/answer-form';
import { closeEditor, useEditor } from '../answer/editor';
import { Pane } from '../answer/pane';
import { useAction } from '../api/use-action';
import { SaveStatus, SubmitError } from '../drafts/save-status';
import { useCommands } from '../trace/commands';
import { useReader } from '../trace/reader-context';
import { Button } from '../ui/button';
import { Kbd } from '../ui/kbd';
import { Notice } from '../ui/notice';
import { DraftNotices } from './draft-notices';
import { EarlierFindingDialog } from './earlier-finding-dialog';
import type { OpenReview } from './open-review';

const TITLES = {
  review: 'Your review',
  training: 'Training run',
  revise: 'Revise your review',
  locked: 'Your review',
};

interface Props {
  review: OpenReview;
  /** A word about the previous run. */
  note: string | null;
  /** This run opened because the one before it was submitted. */
  afterSubmit?: boolean;
  /** The answer has just become fit to submit. */
  onComplete(): void;
  onSubmit(answer: Answer): Promise<void>;
  onSkip(): Promise<void>;
}

export function ReviewPane({
  review,
  note,
  afterSubmit,
  onComplete,
  onSubmit,
  onSkip,
}: Props): ReactNode {
  const { assignment, editor, sync, target } = review;
  const { mode, suggestion } = assignment;
  const { draft, form, edit } = useEditor();
  const revealStep = useReader((state) => state.revealStep);
  const action = useAction({ refresh: false });
  const [tried, setTried] = useState(false);
  const [question, setQuestion] = useState<'unasked' | 'open' | 'asked'>('unasked');

  const answer = forSubmission(draft, { as: 'review', parts: form.parts });
  const { stepCount } = assignment.view.run;
  const problems = answerProblems(answer, { stepCount, taxonomy: form.taxonomy, as: 'review' });
  const complete = problems.length === 0;
  const announce = useEffectEvent(onComplete);
  useEffect(() => {
    if (complete) announce();
  }, [complete]);
  const earlier = earlierUnrecovered(answer);
  // With no problems left, the verdict has its steps.
  const send = (): void =>
    void action.run(() => closeEditor(editor, () => onSubmit(answer as Answer)));
  const submit = (): void => {
    setTried(true);
    if (problems.length) return;
    if (earlier && question === 'unasked') setQuestion('open');
    else send();
  };
  const skip = (): void => void action.run(() => closeEditor(editor, onSkip));
  const guideline = `/p/${target.project}/guideline`;
  useCommands(
    [
      { id: 'submit', label: 'Submit the review', keys: ['Mod+Enter'], run: submit },
      { id: 'skip', label: 'Skip this run', keys: ['S'], run: skip, disabled: mode === 'revise' },
      {
        id: 'guideline',
        label: 'Open the guideline',
        keys: ['R'],
        run: () => void open(guideline),
      },
    ].map((command) => ({ ...command, group: 'Review' })),
  );

  return (
    <Pane
      title={TITLES[mode]}
      status={
        <>
          <SaveStatus sync={sync} idle={afterSubmit ? 'Last review submitted' : undefined} />
          <a href={guideline} target="_blank" className="link">
            Guideline
          </a>
        </>
      }
      footer={
        <>
          <DraftNotices review={review} />
          <SubmitError sync={sync} error={action.error ?? (tried && problems.join(' '))} />
          <div className="flex gap-2">
            {mode !== 'revise' && (
              <Button disabled={action.busy} onClick={skip}>
                Skip
              </Button>
            )}
            <Button variant="primary" className="flex-1" disabled={action.busy} onClick={submit}>
              {mode === 'revise' ? 'Submit revision' : 'Submit'} <Kbd>Ctrl ↵</Kbd>
            </Button>
          </div>
        </>
      }
    >
      <Notice tone="warn">{note}</Notice>
      {assignment.guidelineChanged && (
        <Notice tone="accent">
          The guideline has changed.{' '}
          <a href={guideline} target="_blank" className="link">
            See what is new
          </a>
        </Notice>
      )}
      {suggestion && (
        <AnswerCard
          title="A model's suggestion, which may be wrong"
          answer={suggestion}
          taxonomies={[form.taxonomy]}
        />
      )}
      <AnswerForm as="review" />
      {question === 'open' && earlier && (
        <EarlierFindingDialog
          finding={earlier}
          marked={answer.steps[0]}
          onClose={() => setQuestion('asked')}
          onKeep={() => {
            setQuestion('asked');
            send();
          }}
          onMove={() => {
            setQuestion('asked');
            edit((now) => markDecisive(now, earlier.step));
            revealStep(earlier.step);
          }}
        />
      )}
    </Pane>
  );
}
