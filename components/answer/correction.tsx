import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import type { Part } from '@/lib/core/trace/step';
import { partText } from '@/lib/core/trace/text';
import { useCommands } from '../trace/commands';
import { useReaderStore } from '../trace/reader-context';
import { Button } from '../ui/button';
import { Select, Textarea } from '../ui/field';
import { Kbd } from '../ui/kbd';
import { Notice } from '../ui/notice';
import { CorrectionDiff } from './correction-diff';
import { useEditor } from './editor';
import { Section } from './form-parts';
import { useStep } from './use-step';

const PART_NAMES = { text: 'Text', thought: 'Thought', tool_result: 'Result', image: 'Image' };

function partName(part: Part): string {
  return part.type === 'tool_call' ? `Call to ${part.name}` : PART_NAMES[part.type];
}

/** What the agent did is likelier to need the rewrite than what it thought. */
function likeliestPart(parts: Part[]): number {
  const last = (type: Part['type']): number => parts.findLastIndex((part) => part.type === type);
  return [last('tool_call'), last('text')].find((index) => index >= 0) ?? 0;
}

function CorrectionEditor({ step }: { step: number }): ReactNode {
  const { draft, set, correct, correctionWanted, correctionFocused } = useEditor();
  const parts = useStep(step)?.parts;
  const correction = draft.correction?.step === step ? draft.correction : undefined;
  const [chosen, choose] = useState(correction?.part);
  const box = useRef<HTMLTextAreaElement>(null);
  // Not autoFocus: this mounts again whenever its step scrolls back, and would take J and K as text.
  useLayoutEffect(() => {
    if (!correctionWanted || !parts) return;
    box.current?.focus();
    correctionFocused();
  }, [correctionWanted, correctionFocused, parts]);
  if (!parts) return <Notice>Loading the step</Notice>;
  const index = chosen ?? likeliestPart(parts);
  const part = parts[index];
  if (!part) return <Notice>This step has no text to rewrite.</Notice>;

  const original = partText(part);
  const write = (text: string): void =>
    set({ correction: text === original ? undefined : { step, part: index, text } });
  return (
    <>
      <Textarea
        ref={box}
        aria-label="Corrected text"
        className="field-sizing-content max-h-72 font-mono text-xs"
        value={correction?.part === index ? correction.text : original}
        onChange={(event) => write(event.target.value)}
      />
      <div className="flex justify-end gap-2">
        {parts.length > 1 && (
          <Select
            aria-label="Part to rewrite"
            className="mr-auto h-7! text-xs"
            value={index}
            onChange={(event) => choose(Number(event.target.value))}
          >
            {parts.map((each, place) => (
              <option key={place} value={place} disabled={each.type === 'image'}>
                {partName(each)}
              </option>
            ))}
          </Select>
        )}
        <Button size="sm" disabled={!correction} onClick={() => write(original)}>
          Discard
        </Button>
        <Button size="sm" onClick={() => correct(null)}>
          Done
        </Button>
      </div>
    </>
  );
}

/** Under a marked step: its rewrite, edited in place and shown as a diff. */
export function StepCorrection({ step }: { step: number }): ReactNode {
  const { draft, correcting } = useEditor();
  const correction = draft.correction?.step === step ? draft.correction : undefined;
  if (!correction && correcting !== step) return null;
  return (
    <div className="mt-2 flex flex-col gap-2 rounded-md border border-mark/40 bg-surface p-2">
      <p className="text-xs font-medium text-mark">
        Correction: the smallest rewrite that would do
      </p>
      {correcting === step && <CorrectionEditor step={step} />}
      {correction && <CorrectionDiff correction={correction} />}
    </div>
  );
}

export function CorrectionField(): ReactNode {
  const { draft, correct } = useEditor();
  const reader = useReaderStore();
  const written = draft.steps.find((step) => step === draft.correction?.step);
  const step = written ?? draft.steps[0];
  const open = (): void => {
    if (!step) return;
    const { panel, togglePanel, revealStep } = reader.getState();
    if (panel === 'skim') togglePanel('skim');
    revealStep(step);
    correct(step);
  };
  useCommands([
    { id: 'correct', label: 'Rewrite the decisive step', keys: ['W'], group: 'Answer', run: open },
  ]);
  if (!step) return null;
  return (
    <Section
      title="Correction"
      action={
        <Button size="sm" variant="ghost" onClick={open}>
          {written ? 'Edit the rewrite of' : 'Rewrite'} step {step} <Kbd>Shift W</Kbd>
        </Button>
      }
    />
  );
}
