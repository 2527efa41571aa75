import { useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { AnswerForm } from '@/components/answer/answer-form';
import { closeEditor, focusAtEnd, useEditor } from '@/components/answer/editor';
import { nextChoice, Pane, Section } from '@/components/answer/form-parts';
import type { RulingDetails } from '@/components/answer/history';
import { apiWithTimeout } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { EvidencePanel, type RunEvidence } from '@/components/diagnosis/evidence-panel';
import { useAnswerParts } from '@/components/drafts/answer-draft';
import type { DraftParts } from '@/components/drafts/draft-differences';
import { SaveProblems, SaveStatus, SubmitError } from '@/components/drafts/save-status';
import { useCommandGroup } from '@/components/trace/commands';
import { useReader } from '@/components/trace/store/state';
import { Button, Kbd } from '@/components/ui/button';
import { Choice, type Option } from '@/components/ui/choice';
import { Textarea } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import type { DisputeKind } from '@/lib/core/api/rulings';
import { isRefusal } from '@/lib/core/errors';
import type { Answer } from '@/lib/core/labels/answer';
import { describeVerdict } from '@/lib/core/labels/names';
import { forSubmission } from '@/lib/core/labels/shown-fields';
import { answerProblems } from '@/lib/core/protocol/check-answer';
import type { OpenDispute } from './open-dispute';
import { ReasonBadges } from './reason-badges';
import { ReasonDialog } from './reason-dialog';
import { ReplayEvidence } from './replay-evidence';
import { RulingCards } from './review-cards';
import { ReviewRequestDialog, ReviewRequestNotice } from './review-request';
import { ReviewsSideBySide } from './reviews-side-by-side';

const KINDS: (Option<DisputeKind> & { label: string })[] = [
  { value: 'slip', label: 'A slip' },
  { value: 'unclear_guideline', label: 'Unclear guideline' },
  { value: 'ambiguous', label: 'Truly ambiguous' },
];

const RULING_STANDS = 'That ruling stands. To change it, reopen the run from its page.';

function detailParts({ rationale, disputeKind }: RulingDetails): DraftParts {
  return {
    Rationale: rationale,
    'Kind of dispute': KINDS.find(({ value }) => value === disputeKind)?.label,
  };
}

interface RulingPaneProps {
  opened: OpenDispute;
  evidence: RunEvidence;
  onNext(ruled?: boolean): Promise<void>;
}

export function RulingPane({ opened, evidence, onNext }: RulingPaneProps): ReactNode {
  const { dispute, target, sync } = opened;
  const { labels } = dispute;
  const { draft, details, setDetails, form } = useEditor();
  const showStatus = useReader((state) => state.showStatus);
  const answerParts = useAnswerParts('ruling');
  const action = useAction({ refresh: false });
  const rationale = useRef<HTMLTextAreaElement>(null);
  const [excluding, setExcluding] = useState(false);
  const [requesting, setRequesting] = useState(false);

  const [refusal, setRefusal] = useState<string | null>(null);
  const proposes = dispute.byConsensus && !dispute.unconfirmed;
  // A proposal made in another tab can still be replaced. A ruling cannot.
  const ruledElsewhere = useStore(sync.state, ({ other }) => !proposes && other?.submitted);
  const closed = ruledElsewhere ? RULING_STANDS : refusal;

  /** Runs an action, and notes a refusal which says that the dispute is over. */
  const attempt = (work: () => Promise<void>): void =>
    void action.run(() =>
      work().catch((error: unknown) => {
        if (isRefusal(error) && error.details?.disputeOver) setRefusal(error.message);
        throw error;
      }),
    );
  const thenNext = (work: Promise<unknown>): Promise<void> =>
    closeEditor(opened.editor, async () => {
      await work;
      sync.finish();
      await onNext();
    });
  const rule = (): void =>
    attempt(async () => {
      // This reads the stores directly, since the shortcut can come before the last edit is
      // rendered.
      const answer = forSubmission(opened.editor.getState().draft, {
        as: 'ruling',
        parts: form.parts,
      });
      const latest = opened.editor.getState().details;
      const { stepCount } = dispute.view.run;
      const problems = answerProblems(answer, { stepCount, taxonomy: form.taxonomy, as: 'ruling' });
      if (!latest.rationale.trim()) problems.push('Give your rationale.');
      if (problems.length) throw new Error(problems.join(' '));
      // The verdict settles a compound flag, whatever a stored draft says of it.
      const ruling = { ...target, ...latest, compoundUpheld: undefined, answer: answer as Answer };
      await closeEditor(opened.editor, async () => {
        await sync.submit((version) =>
          apiWithTimeout('POST /projects/{project}/runs/{run}/ruling', { ...ruling, ...version }),
        );
        await onNext(true);
      });
    });
  const askForReview = (): void => setRequesting(true);
  const confirm = (ruling: number): void =>
    attempt(() =>
      thenNext(
        apiWithTimeout('POST /projects/{project}/runs/{run}/ruling/confirmation', {
          ...target,
          ruling,
        }),
      ),
    );
  const pass = (): void => {
    // Otherwise this browser would offer the form again if the run were reopened.
    if (ruledElsewhere) sync.finish();
    void action.run(() => closeEditor(opened.editor, onNext));
  };
  const verb = proposes ? 'Propose' : 'Rule';
  useCommandGroup('Ruling', [
    {
      id: 'rationale',
      label: 'Write the rationale',
      keys: ['s'],
      run: () => focusAtEnd(rationale.current),
    },
    {
      id: 'rule',
      label: `${verb} and open the next dispute`,
      keys: ['Mod+Enter'],
      run: closed ? pass : rule,
    },
    { id: 'pass', label: 'Skip this dispute', keys: ['S'], run: pass },
    {
      id: 'extra',
      label: 'Ask for another review',
      keys: [],
      run: askForReview,
      disabled: !!closed,
    },
    { id: 'exclude', label: 'Exclude this run', keys: [], run: () => setExcluding(true) },
    {
      id: 'kind',
      label: 'Next kind of dispute',
      keys: [';'],
      run: () => {
        const disputeKind = nextChoice(KINDS, details.disputeKind);
        setDetails({ disputeKind });
        showStatus(
          `Kind of dispute: ${KINDS.find(({ value }) => value === disputeKind)?.label ?? 'None'}`,
        );
      },
    },
    ...KINDS.map(({ value, label }) => ({
      id: `kind ${value}`,
      label: `Kind of dispute: ${label.toLowerCase()}`,
      keys: [],
      run: () => setDetails({ disputeKind: value }),
    })),
  ]);

  return (
    <Pane
      wide
      title="Dispute"
      subtitle={dispute.view.run.runName}
      status={
        <>
          {!closed && <SaveStatus sync={sync} />}
          <ReasonBadges reasons={labels.reasons} />
        </>
      }
      footer={
        <>
          <Textarea
            ref={rationale}
            aria-label="Rationale"
            placeholder="Rationale: why this answer? Press S to write."
            className="field-sizing-content max-h-32"
            rows={1}
            value={details.rationale}
            onChange={(event) => setDetails({ rationale: event.target.value })}
          />
          <SaveProblems
            sync={sync}
            draft={{ ...details, answer: draft }}
            name="this ruling"
            closed={closed}
            parts={(ruling, submitted) => ({
              ...answerParts(ruling.answer, submitted),
              ...detailParts(ruling),
            })}
          />
          {closed ? (
            <Button variant="primary" disabled={action.busy} onClick={pass}>
              Next dispute <Kbd>Ctrl ↵</Kbd>
            </Button>
          ) : (
            <>
              <SubmitError sync={sync} error={action.error} />
              <div className="flex gap-2">
                <Button disabled={action.busy} onClick={pass}>
                  Skip
                </Button>
                <Button
                  variant="primary"
                  className="min-w-0 flex-1"
                  disabled={action.busy}
                  onClick={rule}
                >
                  <span className="truncate">
                    {draft.verdict ? `${verb}: ${describeVerdict(draft)}` : verb}
                  </span>
                  <Kbd>Ctrl ↵</Kbd>
                </Button>
              </div>
            </>
          )}
        </>
      }
    >
      <ReviewRequestNotice labels={labels} />
      <RulingCards
        labels={labels}
        under={({ id, status, isYours }) =>
          !closed &&
          status === 'proposed' &&
          (!isYours || dispute.unconfirmed) && (
            <Button variant="primary" size="sm" disabled={action.busy} onClick={() => confirm(id)}>
              {isYours ? 'Let it stand unconfirmed' : 'Confirm this ruling'}
            </Button>
          )
        }
      />
      <ReviewsSideBySide opened={opened} />
      <ReplayEvidence tried={labels.triedSteps} />
      <h3 className="sr-only">Your ruling</h3>
      <Notice>
        {dispute.byConsensus &&
          (dispute.unconfirmed
            ? 'You reviewed this run, and nobody else can confirm your ruling. It stands at once, and releases mark it as unconfirmed.'
            : 'You reviewed this run, so another reviewer has to confirm your ruling.')}
      </Notice>
      <AnswerForm as="ruling" />
      <Section title="Kind of dispute (optional)" action={<Kbd>;</Kbd>}>
        <Choice
          label="Kind of dispute"
          options={KINDS}
          value={details.disputeKind}
          onChange={(disputeKind) => setDetails({ disputeKind })}
        />
      </Section>
      {!dispute.byConsensus && <EvidencePanel evidence={evidence} />}
      <div className="flex gap-2 border-t pt-3">
        <Button size="sm" disabled={action.busy || !!closed} onClick={askForReview}>
          Ask for another review
        </Button>
        {!dispute.byConsensus && (
          <Button size="sm" variant="danger" onClick={() => setExcluding(true)}>
            Exclude run
          </Button>
        )}
      </div>
      {requesting && (
        <ReviewRequestDialog
          target={target}
          blindAnnotators={dispute.blindAnnotators}
          onNext={pass}
          onClose={() => setRequesting(false)}
        />
      )}
      {excluding && (
        <ReasonDialog
          purpose="exclude"
          onClose={() => setExcluding(false)}
          onGiven={(reason) =>
            thenNext(
              apiWithTimeout('PUT /projects/{project}/runs/{run}/exclusion', { ...target, reason }),
            )
          }
        />
      )}
    </Pane>
  );
}
