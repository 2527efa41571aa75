import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { AnswerForm } from '@/components/answer/answer-form';
import { AnswerCard } from '@/components/answer/answer-summary';
import { closeEditor, useEditor } from '@/components/answer/editor';
import { Pane } from '@/components/answer/form-parts';
import { useAction } from '@/components/api/use-action';
import { AskAboutRun } from '@/components/diagnosis/ask-about-run';
import { useAnswerParts } from '@/components/drafts/answer-draft';
import { SaveProblems, SaveStatus, SubmitError } from '@/components/drafts/save-status';
import { useCommandGroup } from '@/components/trace/commands';
import { useReader } from '@/components/trace/store/state';
import { Button, Kbd } from '@/components/ui/button';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/status';
import type { Answer } from '@/lib/core/labels/answer';
import { markDecisive } from '@/lib/core/labels/edit-draft';
import type { Finding } from '@/lib/core/labels/finding';
import { forSubmission } from '@/lib/core/labels/shown-fields';
import { answerProblems, earlierUnrecovered } from '@/lib/core/protocol/check-answer';
import type { WhySkipped } from '@/lib/core/protocol/skip-reasons';
import type { OpenReview } from './open-review';
import { SkipButtons } from './skip-buttons';

const LEASE_LOST =
  'You were away from this run too long, so it was given to someone else. You can still submit: the review is kept, but does not count.';
const NOT_YET =
  'These changes do not count yet. Your submitted review stands until you submit the revision, which you can do until the run closes.';
const CLOSED =
  'This run has closed, so your submitted review is final. Changes here do not count, but you can still read them from My reviews.';

/** Whether the review is final, so that nothing more can be submitted. */
function useClosed({ assignment, reviewStatus }: OpenReview): boolean {
  // A training run is final at once, and sending it again is how its feedback is fetched.
  return useStore(
    reviewStatus,
    ({ review }) => review === 'final' && assignment.mode !== 'training',
  );
}

/** Says why a draft is not saved, or why it would not count as a review. */
function DraftNotices({ review: opened }: { review: OpenReview }): ReactNode {
  const { sync, reviewStatus } = opened;
  const { draft } = useEditor();
  const parts = useAnswerParts('review');
  const closed = useClosed(opened);
  const { leaseLost, review } = useStore(reviewStatus);
  const changed = useStore(sync.state, ({ status, other }) => status !== 'idle' && !other);
  return (
    <>
      <SaveProblems
        sync={sync}
        draft={draft}
        name="this review"
        parts={parts}
        closed={closed ? CLOSED : null}
      />
      <Notice tone="warn">
        {!closed && (leaseLost ? LEASE_LOST : changed && review === 'revisable' && NOT_YET)}
      </Notice>
    </>
  );
}

interface EarlierFindingDialogProps {
  finding: Finding;
  marked: number | undefined;
  onKeep: () => void;
  onMove: () => void;
  onClose: () => void;
}

function EarlierFindingDialog(props: EarlierFindingDialogProps): ReactNode {
  const { finding, marked, onKeep, onMove, onClose } = props;
  return (
    <Dialog
      title={`Is step ${finding.step} the earliest?`}
      description={`You noted an error at step ${finding.step} that the run did not recover from. Had that step been different, would the run most plausibly have succeeded?`}
      onClose={onClose}
    >
      {finding.description && <p className="border-l-2 pl-3">{finding.description}</p>}
      <DialogActions>
        <Button onClick={onMove}>Mark step {finding.step} instead</Button>
        <Button
          variant="primary"
          autoFocus
          onClick={onKeep}
          // The key that opened this dialog may still be down.
          onKeyDown={(event) => event.repeat && event.preventDefault()}
        >
          Submit step {marked}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

const TITLES = {
  review: 'Your review',
  training: 'Training run',
  revise: 'Revise your review',
  locked: 'Your review',
};

interface Props {
  review: OpenReview;
  /** A message about the previous run, such as that its review did not count. */
  note: string | null;
  /** This run opened because the one before it was submitted. */
  afterSubmit?: boolean;
  /** Called when the answer becomes complete enough to submit. */
  onComplete(): void;
  onSubmit(answer: Answer): Promise<void>;
  onSkip(why?: WhySkipped): Promise<void>;
  onNext(): Promise<void>;
}

export function ReviewPane({
  review,
  note,
  afterSubmit,
  onComplete,
  onSubmit,
  onSkip,
  onNext,
}: Props): ReactNode {
  const { assignment, editor, sync, target } = review;
  const { mode, suggestion } = assignment;
  const { draft, form, edit } = useEditor();
  const closed = useClosed(review);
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
  // The cast is safe because this runs only once `answerProblems` finds nothing.
  const send = (): void =>
    void action
      .run(() => closeEditor(editor, () => onSubmit(answer as Answer)))
      .then((sent) => sent || review.checkStatus());
  const submit = (): void => {
    setTried(true);
    if (problems.length) return;
    if (earlier && question === 'unasked') setQuestion('open');
    else send();
  };
  const skip = (): void => void action.run(() => closeEditor(editor, onSkip));
  const moveOn = (): void =>
    void action.run(async () => {
      // Saved, the form can be read later as an unsubmitted revision.
      sync.choose('mine');
      await sync.flush();
      await onNext();
    });
  const guideline = `/p/${target.project}/guideline`;
  useCommandGroup('Review', [
    { label: 'Submit the review', keys: ['Mod+Enter'], run: closed ? moveOn : submit },
    { label: 'Skip this run', keys: ['S'], run: skip, disabled: mode === 'revise' || closed },
    { label: 'Open the guideline', keys: ['R'], run: () => void open(guideline) },
  ]);

  return (
    <Pane
      title={TITLES[mode]}
      subtitle={assignment.view.run.runName}
      status={
        <>
          {!closed && (
            <SaveStatus sync={sync} idle={afterSubmit ? 'Last review submitted' : undefined} />
          )}
          <a href={guideline} target="_blank" className="link">
            Guideline
          </a>
        </>
      }
      footer={
        <>
          <DraftNotices review={review} />
          {closed ? (
            <Button variant="primary" disabled={action.busy} onClick={moveOn}>
              Next run <Kbd>Ctrl ↵</Kbd>
            </Button>
          ) : (
            <>
              <SubmitError sync={sync} error={action.error ?? (tried && problems.join(' '))} />
              <div className="flex gap-2">
                {mode !== 'revise' && (
                  <SkipButtons
                    busy={action.busy}
                    onSkip={skip}
                    onSkipBecause={(why) => closeEditor(editor, () => onSkip(why))}
                  />
                )}
                <Button
                  variant="primary"
                  className="flex-1"
                  disabled={action.busy}
                  onClick={submit}
                >
                  {mode === 'revise' ? 'Submit revision' : 'Submit'} <Kbd>Ctrl ↵</Kbd>
                </Button>
              </div>
            </>
          )}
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
      {assignment.mayAsk && <AskAboutRun target={target} />}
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
