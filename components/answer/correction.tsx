import { useEffect, useState, type ReactNode } from 'react';
import { useCommands } from '@/components/trace/commands';
import { awaitField, takeTypedAhead } from '@/components/trace/keyboard';
import { useReaderStore } from '@/components/trace/store/state';
import { Button, Kbd, TextButton } from '@/components/ui/button';
import { Select, Textarea } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import type { Correction } from '@/lib/core/labels/answer';
import { rewriteAt, withoutRewrite, withRewrite } from '@/lib/core/labels/edit-draft';
import type { Part } from '@/lib/core/trace/step';
import { partText } from '@/lib/core/trace/text';
import { CorrectionDiff, useStep } from './correction-diff';
import { useEditor, useOpenedField } from './editor';
import { RemoveButton, Section } from './form-parts';

const PART_NAMES = { text: 'Text', thought: 'Thought', tool_result: 'Result', image: 'Image' };

function partName(part: Part): string {
  return part.type === 'tool_call' ? `Call to ${part.name}` : PART_NAMES[part.type];
}

/** What the agent did is likelier to need the rewrite than what it thought. */
function likeliestPart(parts: Part[]): number {
  const last = (type: Part['type']): number => parts.findLastIndex((part) => part.type === type);
  return [last('tool_call'), last('text')].find((index) => index >= 0) ?? 0;
}

function CorrectionEditor({ step, parts }: { step: number; parts: Part[] }): ReactNode {
  const { draft, edit, correct } = useEditor();
  const correction = draft.correction?.step === step ? draft.correction : undefined;
  const [index, setIndex] = useState(correction?.part ?? likeliestPart(parts));
  // An undo or an adopted review can move the correction to another part, and the box follows it.
  const [followed, follow] = useState(correction);
  if (followed !== correction) {
    follow(correction);
    if (correction) setIndex(correction.part);
  }
  const place = { step, part: index };
  const part = parts[index];
  const original = part ? partText(part) : '';
  const rewrite = rewriteAt(draft, place);
  const write = (text: string): void =>
    edit((now) =>
      text === original ? withoutRewrite(now, place) : withRewrite(now, { ...place, text }),
    );
  const choose = (chosen: number): void => {
    setIndex(chosen);
    const earlier = rewriteAt(draft, { step, part: chosen });
    if (earlier) edit((now) => withRewrite(now, earlier));
  };
  const box = useOpenedField<HTMLTextAreaElement>('correction', (textarea) => {
    const typed = takeTypedAhead();
    if (!typed) return;
    textarea.setRangeText(typed, textarea.selectionStart, textarea.selectionEnd, 'end');
    write(textarea.value);
  });
  if (!part) return <Notice>This step has no text to rewrite. Press Esc to go on.</Notice>;

  return (
    <>
      <Textarea
        ref={box}
        aria-label="Corrected text"
        className="field-sizing-content max-h-72 font-mono text-xs"
        value={rewrite?.text ?? original}
        onValue={write}
      />
      <div className="flex justify-end gap-2">
        {parts.length > 1 && (
          <Select
            aria-label="Part to rewrite"
            className="mr-auto h-7! text-xs"
            value={index}
            onValue={(value) => choose(Number(value))}
          >
            {parts.map((each, place) => (
              <option key={place} value={place} disabled={each.type === 'image'}>
                {partName(each)}
              </option>
            ))}
          </Select>
        )}
        <Button size="sm" disabled={!rewrite} onClick={() => write(original)}>
          Discard
        </Button>
        <Button size="sm" onClick={() => correct(null)}>
          Done
        </Button>
      </div>
    </>
  );
}

function LoadedEditor({ step }: { step: number }): ReactNode {
  const loaded = useStep(step);
  if (loaded) return <CorrectionEditor step={step} parts={loaded.parts} />;
  if (loaded === undefined) return <Notice>Loading the step</Notice>;
  return (
    <Notice tone="danger">This step could not be loaded. Press Esc, then reload the page.</Notice>
  );
}

function SetAside({ rewrite }: { rewrite: Correction }): ReactNode {
  const { edit } = useEditor();
  const part = useStep(rewrite.step)?.parts[rewrite.part];
  return (
    <p className="text-xs text-muted">
      Only one rewrite is submitted, so your other one{part && ` (${partName(part)})`} is set aside.{' '}
      <TextButton onClick={() => edit((now) => withRewrite(now, rewrite))}>
        Use it instead
      </TextButton>
    </p>
  );
}

/** Under a marked step: its rewrite, edited in place and shown as a diff. */
export function StepCorrection({ step }: { step: number }): ReactNode {
  const { draft, correcting } = useEditor();
  const correction = draft.correction?.step === step ? draft.correction : undefined;
  const others = draft.aside?.rewrites?.filter((rewrite) => rewrite.step === step) ?? [];
  if (!correction && !others.length && correcting !== step) return null;
  return (
    <div
      data-answer
      className="mt-2 flex flex-col gap-2 rounded-md border border-mark/40 bg-surface p-2"
    >
      <p className="text-xs font-medium text-mark">
        Correction: the smallest rewrite that would have fixed this step
      </p>
      {correcting === step && <LoadedEditor step={step} />}
      {correction && <CorrectionDiff correction={correction} />}
      {others.map((rewrite) => (
        <SetAside key={rewrite.part} rewrite={rewrite} />
      ))}
    </div>
  );
}

/** In the form. It repeats the rewrite, whose step may be far out of sight. */
export function CorrectionField(): ReactNode {
  const { draft, frozen, edit, correct, want } = useEditor();
  const reader = useReaderStore();
  const written = draft.correction;
  const step = written?.step ?? draft.steps[0];
  const open = (): void => {
    if (!step || frozen) return;
    const { panel, togglePanel, revealStep } = reader.getState();
    if (panel === 'skim') togglePanel('skim');
    // The step may have to be fetched and scrolled to before its box exists.
    awaitField(() => want(null));
    revealStep(step);
    correct(step);
  };
  useCommands([{ label: 'Rewrite the decisive step', keys: ['W'], group: 'Answer', run: open }]);
  useEffect(() => () => void takeTypedAhead(), []);
  return (
    <Section
      title="Correction"
      action={
        <Button size="sm" variant="ghost" onClick={open}>
          {written ? 'Edit the rewrite of' : 'Rewrite'} step {step} <Kbd>Shift W</Kbd>
        </Button>
      }
    >
      {written && (
        <div className="flex items-start gap-1">
          <blockquote
            tabIndex={0}
            className="max-h-24 min-w-0 flex-1 overflow-y-auto border-l-2 border-mark pl-2 font-mono text-xs whitespace-pre-wrap wrap-anywhere"
          >
            {written.text}
          </blockquote>
          <RemoveButton
            what="the rewrite"
            onClick={() => edit((now) => withoutRewrite(now, written))}
          />
        </div>
      )}
    </Section>
  );
}
