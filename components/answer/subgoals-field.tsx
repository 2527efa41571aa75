import { useState, type ComponentProps, type ReactNode } from 'react';
import { useCommandGroup } from '@/components/trace/commands';
import { useReader } from '@/components/trace/store/state';
import { Button, Kbd } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import { Input } from '@/components/ui/form';
import { describeSubgoal } from './answer-summary';
import { useEditor, useOpenedField } from './editor';
import { FoldedItem, FoldedList } from './folded-item';
import { editableRows, RemoveButton, Section } from './form-parts';

function StepInput({
  value,
  onChange,
}: {
  value: number;
  onChange(step: number): void;
}): ReactNode {
  const stepCount = useReader((state) => state.run.stepCount);
  /** What is being typed, which may not be a step yet. */
  const [typed, setTyped] = useState<string>();
  return (
    <Input
      type="number"
      min={1}
      max={stepCount}
      className="h-7! w-16 pr-0"
      value={typed ?? value}
      onChange={({ target }) => {
        setTyped(target.value);
        if (target.value && target.validity.valid) onChange(target.valueAsNumber);
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}

function NameInput({
  index,
  ...props
}: ComponentProps<typeof Input> & { index: number }): ReactNode {
  // Selected, so that what is typed next replaces the name it was given.
  const box = useOpenedField<HTMLInputElement>(`subgoal ${index}`, (input) => input.select());
  return <Input ref={box} aria-label="Subgoal name" className="h-7! flex-1" {...props} />;
}

export function SubgoalsField(): ReactNode {
  const { draft, set, want, unfolded } = useEditor();
  const current = useReader((state) => state.current);
  const subgoals = draft.subgoals ?? [];
  // A subgoal is added at its last step, and starts just after the previous subgoal.
  const add = (): void => {
    const from = Math.min(current, (subgoals.at(-1)?.to ?? 0) + 1);
    const name = `Subgoal ${subgoals.length + 1}`;
    set({ subgoals: [...subgoals, { name, from, to: current, met: true }] });
    want(`subgoal ${subgoals.length}`);
  };
  const rows = editableRows(subgoals, (next) => set({ subgoals: next }));
  const toggle = (): void => {
    const row =
      rows.find(({ item }) => item.from <= current && current <= item.to) ??
      rows.find((_, index) => unfolded === `subgoal ${index}`) ??
      rows.at(-1);
    row?.change({ met: !row.item.met });
  };
  useCommandGroup('Optional parts', [
    { label: 'End a subgoal at this step', keys: [']'], run: add },
    { label: 'This step’s subgoal: met or failed', keys: ['}'], run: toggle },
  ]);

  return (
    <Section
      title="Subgoals"
      action={
        <Button size="sm" variant="ghost" onClick={add}>
          End one at step {current} <Kbd>]</Kbd>
        </Button>
      }
    >
      <FoldedList>
        {rows.map(({ item, change, remove }, index) => (
          <FoldedItem key={index} name={`subgoal ${index}`} summary={describeSubgoal(item)}>
            <div className="flex items-center gap-1">
              <NameInput index={index} value={item.name} onValue={(name) => change({ name })} />
              <RemoveButton what="this subgoal" onClick={remove} />
            </div>
            <div className="flex items-center gap-1.5">
              {(['from', 'to'] as const).map((end) => (
                <label key={end} className="flex items-center gap-1.5 text-xs text-muted">
                  {end}
                  <StepInput value={item[end]} onChange={(step) => change({ [end]: step })} />
                </label>
              ))}
              <Choice
                label="Subgoal result"
                className="flex flex-1"
                value={item.met}
                onChange={(met) => change({ met })}
                options={[
                  { value: true, label: 'Met' },
                  { value: false, label: 'Failed' },
                ]}
              />
            </div>
          </FoldedItem>
        ))}
      </FoldedList>
    </Section>
  );
}
