import { Redo2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommandGroup, useCommands } from '@/components/trace/commands';
import { useOutlineRow, useReaderStore } from '@/components/trace/store/state';
import { ToolButton } from '@/components/trace/tool-button';
import { Choice } from '@/components/ui/choice';
import type { Verdict } from '@/lib/core/labels/answer';
import {
  chooseVerdict,
  markDecisive,
  toggleAlternative,
  toggleCompound,
} from '@/lib/core/labels/edit-draft';
import { VERDICT_NAMES } from '@/lib/core/labels/names';
import { useEditor } from './editor';
import { RemoveButton, StepLink } from './form-parts';

function UndoButtons(): ReactNode {
  const { history, undo, redo } = useEditor();
  useCommands(
    [
      { label: 'Undo', keys: ['Mod+z'], run: undo },
      { label: 'Redo', keys: ['Mod+Z', 'Mod+y'], run: redo },
    ].map((command) => ({ ...command, group: 'Answer', repeats: true })),
  );

  return (
    <div className="flex">
      <ToolButton label="Undo" shortcut="Ctrl Z" disabled={!history.past.length} onClick={undo}>
        <Undo2 />
      </ToolButton>
      <ToolButton
        label="Redo"
        shortcut="Ctrl Shift Z"
        disabled={!history.future.length}
        onClick={redo}
      >
        <Redo2 />
      </ToolButton>
    </div>
  );
}

const KEYS: Record<Verdict, string> = {
  decisive: 'd',
  compound: 'c',
  no_failure: 'x',
  undeterminable: 'u',
};

function question(verdict: Verdict | null, steps: number[]): string {
  if (verdict === 'decisive') {
    return `Had step ${steps[0]} been different, would the run most plausibly have succeeded? Is it the earliest such step?`;
  }
  if (verdict === 'compound') {
    return 'Would each of these steps have failed the run on its own, had the others gone right?';
  }
  return 'Which is the earliest step at which, had it been different, the run would most plausibly have succeeded?';
}

interface MarkedStepProps {
  step: number;
  alternative?: boolean;
  onRemove?: () => void;
}

function MarkedStep({ step, alternative, onRemove }: MarkedStepProps): ReactNode {
  const row = useOutlineRow(step);
  return (
    <li
      className={`flex min-h-7 items-center rounded-md ${alternative ? 'border border-dashed border-mark' : 'bg-mark-soft'}`}
    >
      <StepLink step={step} className="flex min-w-0 flex-1 gap-2 px-2 text-left text-[13px]">
        <span className="font-semibold whitespace-nowrap text-mark">
          {alternative ? 'Or step' : 'Step'} {step}
        </span>
        <span className="truncate">{row?.summary}</span>
      </StepLink>
      {onRemove && <RemoveButton what={`step ${step}`} onClick={onRemove} />}
    </li>
  );
}

export function VerdictField(): ReactNode {
  const { draft, edit } = useEditor();
  const reader = useReaderStore();
  const current = (): number => reader.getState().current;
  const choose = (verdict: Verdict): void => edit((now) => chooseVerdict(now, verdict, current()));
  const commands: [Verdict, string, () => void][] = [
    ['decisive', 'Mark this step as decisive', () => edit((now) => markDecisive(now, current()))],
    [
      'compound',
      'Add this step to a compound case, or remove it',
      () => edit((now) => toggleCompound(now, current())),
    ],
    ['no_failure', 'No failure', () => choose('no_failure')],
    ['undeterminable', 'Undeterminable', () => choose('undeterminable')],
  ];
  const decisive = draft.verdict === 'decisive';
  function markAlternative(): void {
    const { showStatus } = reader.getState();
    if (!decisive) showStatus('Mark the decisive step first, then any alternatives to it.');
    else if (draft.steps.includes(current()))
      showStatus('This is the decisive step. Go to another to mark it as an alternative.');
    else edit((now) => toggleAlternative(now, current()));
  }
  useCommandGroup('Answer', [
    ...commands.map(([id, label, run]) => ({ label, run, keys: [KEYS[id]] })),
    { label: 'Mark this step as an alternative, or unmark it', keys: ['D'], run: markAlternative },
  ]);

  return (
    <>
      <div className="sticky -top-3 z-10 -mt-3 -mb-2.5 flex min-h-14 shrink-0 items-start gap-1 bg-canvas py-2">
        <p className="flex-1 text-[13px] text-muted">{question(draft.verdict, draft.steps)}</p>
        <UndoButtons />
      </div>
      <Choice
        label="Verdict"
        className="grid grid-cols-2"
        value={draft.verdict}
        onChange={choose}
        options={commands.map(([value]) => ({
          value,
          label: VERDICT_NAMES[value],
          shortcut: KEYS[value].toUpperCase(),
        }))}
      />
      <ul aria-label="Marked steps" className="-mt-1.5 flex flex-col gap-1">
        {draft.steps.map((step) => (
          <MarkedStep
            key={step}
            step={step}
            onRemove={
              draft.verdict === 'compound'
                ? () => edit((now) => toggleCompound(now, step))
                : undefined
            }
          />
        ))}
        {decisive &&
          draft.alternatives?.map((step) => (
            <MarkedStep
              key={step}
              step={step}
              alternative
              onRemove={() => edit((now) => toggleAlternative(now, step))}
            />
          ))}
        {draft.steps.length === 0 && (
          <li className="flex min-h-7 items-center rounded-md border border-dashed px-2 text-xs text-muted">
            {draft.verdict === 'no_failure' && 'The run was fine, or the grader was wrong.'}
            {draft.verdict === 'undeterminable' && 'The trace does not show what broke the run.'}
            {(draft.verdict === null || draft.verdict === 'compound') &&
              'Move through the steps with J and K, and mark one.'}
          </li>
        )}
      </ul>
    </>
  );
}
