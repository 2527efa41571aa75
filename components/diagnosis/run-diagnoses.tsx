import { useState, type ReactNode } from 'react';
import { AnswerCard } from '@/components/answer/answer-summary';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { useCommandGroup } from '@/components/trace/commands';
import { useReader } from '@/components/trace/store/state';
import { UnlessArchived, useArchived } from '@/components/ui/archived';
import { Button, Kbd } from '@/components/ui/button';
import { ConfirmButton, ConfirmDialog } from '@/components/ui/dialog';
import { Badge, Notice } from '@/components/ui/status';
import type { OpenLabel, RunDiagnoses } from '@/lib/core/api/open-labels';
import type { Diagnosis } from '@/lib/core/diagnosis/diagnosis';
import { sameData } from '@/lib/core/json';
import type { Answer, Draft } from '@/lib/core/labels/answer';
import { describeVerdict } from '@/lib/core/labels/names';
import { adoptDiagnosis } from '@/lib/core/labels/open-draft';
import { forSubmission } from '@/lib/core/labels/shown-fields';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { DiagnosisCard } from './diagnosis-card';

export { OpenLabelForm } from './open-label-form';

function standing({ isFinal }: OpenLabel): string {
  return isFinal
    ? 'This is the final label, until the run is queued for blind review.'
    : 'This is not the final label: the run has a newer one, or is queued for blind review or has had one.';
}

interface Props {
  target: { project: string; run: string };
  shown: RunDiagnoses;
  /** `shown` is being loaded again. */
  stale: boolean;
  taxonomies: Taxonomy[];
  onChanged(): void;
  /** Opens the form, from this answer if there is one. */
  onEdit(from?: Draft): void;
}

/** A run's open labels and diagnoses, with the ways to turn a diagnosis into one's own label. */
export function DiagnosesSection(props: Props): ReactNode {
  const { target, shown, stale, taxonomies, onChanged, onEdit } = props;
  const { diagnoses, openLabels, form, draft } = shown;
  const action = useAction();
  const revealStep = useReader((state) => state.revealStep);
  const showStatus = useReader((state) => state.showStatus);
  const [turns, setTurns] = useState(0);
  const [replacing, setReplacing] = useState<Diagnosis>();
  const own = openLabels.find((label) => label.isYours);
  const hasDraft = !sameData(draft.draft, draft.start);
  const answered = diagnoses.filter(({ verdict }) => verdict !== null);
  /** The one that the keys act on. */
  const chosen = answered[turns % answered.length];
  const disabled = useArchived() || stale || action.busy;
  const small = { size: 'sm', disabled } as const;

  const change = (work: () => Promise<unknown>, done: string): Promise<boolean> =>
    action.run(async () => {
      await work();
      onChanged();
      showStatus(done);
    });
  function save(diagnosis: Diagnosis): void {
    setReplacing(undefined);
    const setting = { as: 'ruling', parts: form.parts } as const;
    const answer = forSubmission(adoptDiagnosis(diagnosis), setting) as Answer;
    void change(
      () => api('PUT /projects/{project}/runs/{run}/open-label', { ...target, answer }),
      `Saved as your label: ${describeVerdict(answer)}`,
    );
  }
  const accept = (diagnosis: Diagnosis): void => (own ? setReplacing : save)(diagnosis);
  const withdraw = (): Promise<boolean> =>
    change(
      () => api('DELETE /projects/{project}/runs/{run}/open-label', target),
      'Your label is withdrawn',
    );
  function chooseNext(): void {
    setTurns(turns + 1);
    const next = answered[(turns + 1) % answered.length];
    if (next?.steps[0]) revealStep(next.steps[0]);
    showStatus(`Diagnosis by ${next?.source}`);
  }
  useCommandGroup('Diagnoses', [
    {
      label: 'Accept the diagnosis as your label',
      keys: ['a'],
      run: () => chosen && accept(chosen),
      disabled: disabled || !chosen,
    },
    {
      label: chosen && !own ? 'Correct the diagnosis' : 'Label this run',
      keys: ['A'],
      run: () => onEdit(chosen && !own ? adoptDiagnosis(chosen) : undefined),
      disabled,
    },
    { label: 'Next diagnosis', keys: ['b'], run: chooseNext, disabled: answered.length < 2 },
  ]);

  return (
    <>
      <Notice tone="danger">{action.error}</Notice>
      {openLabels.map((label, index) => (
        <AnswerCard
          key={index}
          answer={label.answer}
          taxonomies={taxonomies}
          title={
            <>
              <Badge tone="accent">Open label</Badge>
              {[label.isYours ? 'You' : label.by, label.assisted && 'Assisted']
                .filter(Boolean)
                .join(' · ')}
            </>
          }
        >
          <p className="text-xs text-muted">{standing(label)}</p>
          {label.isYours && (
            <UnlessArchived>
              <div className="flex gap-2">
                <Button {...small} onClick={() => onEdit()}>
                  {hasDraft ? 'Continue your draft' : 'Change'} <Kbd>Shift A</Kbd>
                </Button>
                <ConfirmButton
                  {...small}
                  question="Withdraw your label?"
                  consequence="It is deleted. Releases that hold it stay as they are."
                  onConfirm={withdraw}
                >
                  Withdraw
                </ConfirmButton>
              </div>
            </UnlessArchived>
          )}
        </AnswerCard>
      ))}
      {!own && (
        <UnlessArchived>
          <Button {...small} className="self-start" onClick={() => onEdit()}>
            {hasDraft ? 'Continue your draft' : 'Label this run'}
          </Button>
        </UnlessArchived>
      )}
      {diagnoses.length > 0 && (
        <section aria-label="Diagnoses" className="flex flex-col gap-2.5 border-t pt-3">
          <div className="flex items-baseline justify-between gap-2">
            <h3 className="font-semibold">Diagnoses</h3>
            <p className="text-xs text-muted">
              By models, and may be wrong
              {answered.length > 1 && (
                <>
                  . Next: <Kbd>B</Kbd>
                </>
              )}
            </p>
          </div>
          {diagnoses.map((diagnosis) => (
            <DiagnosisCard key={diagnosis.source} diagnosis={diagnosis} taxonomies={taxonomies}>
              {diagnosis.verdict && (
                <UnlessArchived>
                  <div className="flex gap-2">
                    <Button {...small} onClick={() => accept(diagnosis)}>
                      Accept {diagnosis === chosen && <Kbd>A</Kbd>}
                    </Button>
                    <Button {...small} onClick={() => onEdit(adoptDiagnosis(diagnosis))}>
                      Correct {diagnosis === chosen && !own && <Kbd>Shift A</Kbd>}
                    </Button>
                  </div>
                </UnlessArchived>
              )}
            </DiagnosisCard>
          ))}
        </section>
      )}
      {replacing && (
        <ConfirmDialog
          title="Replace your label?"
          description={`The diagnosis by ${replacing.source} takes the place of all that your label says.`}
          verb="Replace"
          onConfirm={() => save(replacing)}
          onClose={() => setReplacing(undefined)}
        />
      )}
    </>
  );
}
