import { useLayoutEffect, useState, type ReactNode } from 'react';
import { AnswerForm } from '@/components/answer/answer-form';
import { useEditingAnnotations } from '@/components/answer/editing-reader';
import { closeEditor, createEditor, EditorContext, useEditor } from '@/components/answer/editor';
import type { Editor } from '@/components/answer/editor';
import { Pane } from '@/components/answer/form-parts';
import { apiWithTimeout } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { editorForm, useAnswerParts } from '@/components/drafts/answer-draft';
import { browserCopies } from '@/components/drafts/browser-copies';
import { createDraftSync, type DraftSync } from '@/components/drafts/draft-sync';
import { SaveProblems, SaveStatus, SubmitError } from '@/components/drafts/save-status';
import { useCommandGroup } from '@/components/trace/commands';
import { useReader } from '@/components/trace/store/state';
import { Button, Kbd } from '@/components/ui/button';
import { Notice } from '@/components/ui/status';
import type { RunDiagnoses } from '@/lib/core/api/open-labels';
import { sameData } from '@/lib/core/json';
import type { Answer, Draft } from '@/lib/core/labels/answer';
import { followSteps } from '@/lib/core/labels/edit-draft';
import { describeVerdict } from '@/lib/core/labels/names';
import { adoptDiagnosis } from '@/lib/core/labels/open-draft';
import { forSubmission } from '@/lib/core/labels/shown-fields';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { answerProblems } from '@/lib/core/protocol/check-answer';
import { DiagnosisCard } from './diagnosis-card';

export type EditingAnnotations = ReturnType<typeof useEditingAnnotations>;

interface Props {
  target: { project: string; run: string };
  shown: RunDiagnoses;
  taxonomies: Taxonomy[];
  /** The answer to correct. A draft that the person already has comes before it. */
  from?: Draft;
  /** Hands the reader, which is above this form, what to draw of it. */
  onAnnotate(annotations: EditingAnnotations | undefined): void;
  onClose(): void;
  /** For a run in a hidden sample. `onClose` then follows only a save. */
  inSample?: { subtitle: string; note: ReactNode; onSkip(): Promise<unknown> };
}

interface Opened {
  editor: Editor;
  sync: DraftSync<Draft>;
}

function openForm({ target, shown }: Props): Opened {
  const { draft, start: _start, ...stored } = shown.draft;
  const editor = createEditor(shown.form, draft);
  const sync = createDraftSync<Draft>({
    stored,
    form: editorForm(editor),
    copies: browserCopies(`open-label-draft:${target.project}:${target.run}:${stored.user}`),
    save: (change) =>
      apiWithTimeout('PUT /projects/{project}/runs/{run}/open-label-draft', {
        ...target,
        ...change,
      }),
  });
  return { editor, sync };
}

function FormPane(props: Props & Opened): ReactNode {
  const { target, shown, taxonomies, from, editor, sync, onClose, inSample } = props;
  const { draft, form, replace, history } = useEditor();
  const stepCount = useReader((state) => state.run.stepCount);
  const parts = useAnswerParts('ruling');
  const action = useAction();
  const keptDraft = from && history.past.length === 0 && !sameData(draft, followSteps(from));

  const save = (): void =>
    void action.run(async () => {
      // This reads the store, since the shortcut can come before the last edit is rendered.
      const answer = forSubmission(editor.getState().draft, { as: 'ruling', parts: form.parts });
      const problems = answerProblems(answer, { stepCount, taxonomy: form.taxonomy, as: 'ruling' });
      if (problems.length) throw new Error(problems.join(' '));
      const label = { ...target, answer: answer as Answer };
      await closeEditor(editor, async () => {
        await sync.submit((version) =>
          apiWithTimeout('PUT /projects/{project}/runs/{run}/open-label', { ...label, ...version }),
        );
        onClose();
      });
    });
  const close = (): void => void action.run(() => sync.flush().then(onClose));
  const skip = (): void => void action.run(() => sync.flush().then(inSample?.onSkip));
  useCommandGroup('Your label', [
    { label: 'Save your label', keys: ['Mod+Enter'], run: save },
    ...(inSample ? [] : [{ label: 'Close the form, and keep the draft', keys: ['A'], run: close }]),
  ]);

  return (
    <Pane
      title="Your label"
      subtitle={inSample?.subtitle ?? 'Not a blind review'}
      status={<SaveStatus sync={sync} />}
      footer={
        <>
          <SaveProblems sync={sync} draft={draft} name="this label" sent="saved" parts={parts} />
          <SubmitError sync={sync} error={action.error} />
          <div className="flex gap-2">
            <Button
              disabled={action.busy}
              title="The draft is kept"
              onClick={inSample ? skip : close}
            >
              {inSample ? 'Skip' : 'Close'}
            </Button>
            <Button
              variant="primary"
              className="min-w-0 flex-1"
              disabled={action.busy}
              onClick={save}
            >
              <span className="truncate">
                {draft.verdict ? `Save: ${describeVerdict(draft)}` : 'Save'}
              </span>
              <Kbd>Ctrl ↵</Kbd>
            </Button>
          </div>
        </>
      }
    >
      {inSample?.note}
      <Notice tone="accent">
        {keptDraft && 'This is your earlier draft. You can start from a diagnosis below instead.'}
      </Notice>
      {/* A ruling's form, which can hold an answer that came from elsewhere. */}
      <AnswerForm as="ruling" />
      {shown.diagnoses
        .filter(({ verdict }) => verdict !== null)
        .map((diagnosis) => (
          <DiagnosisCard key={diagnosis.source} diagnosis={diagnosis} taxonomies={taxonomies}>
            <Button
              size="sm"
              className="self-start"
              disabled={action.busy}
              title="Ctrl Z brings back what the form held"
              onClick={() => replace(adoptDiagnosis(diagnosis))}
            >
              Start from this
            </Button>
          </DiagnosisCard>
        ))}
    </Pane>
  );
}

/** The form of an open label, in place of the reader's side pane. */
export function OpenLabelForm(props: Props): ReactNode {
  const { from, onAnnotate } = props;
  const [{ editor, sync }] = useState(() => openForm(props));
  const [start] = useState(props.shown.draft.start);
  useLayoutEffect(() => {
    const stop = sync.start();
    const { draft, replace } = editor.getState();
    if (from && sameData(draft, followSteps(start))) replace(from);
    return stop;
  }, [editor, sync, from, start]);
  const annotations = useEditingAnnotations(editor, 'You');
  useLayoutEffect(() => {
    onAnnotate(annotations);
    return () => onAnnotate(undefined);
  }, [annotations, onAnnotate]);
  return (
    <EditorContext value={editor}>
      <FormPane {...props} editor={editor} sync={sync} />
    </EditorContext>
  );
}
