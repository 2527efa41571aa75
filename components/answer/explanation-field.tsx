import { useRef, type ReactNode } from 'react';
import { useCommands } from '@/components/trace/commands';
import { useOutlineRow, useReader } from '@/components/trace/store/state';
import { Kbd } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import { Select, Textarea } from '@/components/ui/form';
import { isStepless } from '@/lib/core/labels/answer';
import { focusAtEnd, useEditor } from './editor';
import { InlineField, LEVELS, Section } from './form-parts';

interface TextFieldProps {
  name: 'shouldHave' | 'reason';
  title: string;
  /** W goes to the form's first text field, and Shift B to a second. */
  first: boolean;
  hint?: string;
}

function TextField({ name, title, first, hint }: TextFieldProps): ReactNode {
  const { draft, set } = useEditor();
  const box = useRef<HTMLTextAreaElement>(null);
  const label = name === 'reason' ? 'Write why' : 'Write what should have happened';
  const run = (): void => focusAtEnd(box.current);
  useCommands([{ label, keys: [first ? 'w' : 'B'], group: 'Answer', run }]);
  return (
    <Section title={title} action={<Kbd>{first ? 'W' : 'Shift B'}</Kbd>}>
      <Textarea
        ref={box}
        aria-label={title}
        className="field-sizing-content max-h-60 min-h-13"
        value={draft[name] ?? ''}
        onValue={(value) => set({ [name]: value })}
      />
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </Section>
  );
}

export function ShouldHaveField(): ReactNode {
  return <TextField name="shouldHave" title="What should have happened" first />;
}

const ADOPTED_HINT =
  'These are the adopted review’s words. Unless you edit them, they are removed when you change the verdict or the step.';

export function ReasonField(): ReactNode {
  const { verdict, reason, aside } = useEditor().draft;
  const hint = reason && reason === aside?.adoptedReason ? ADOPTED_HINT : undefined;
  return <TextField name="reason" title="Why (optional)" first={isStepless(verdict)} hint={hint} />;
}

const CONFIDENCE_KEYS = { low: '-', medium: '=', high: '+' };

export function ConfidenceField(): ReactNode {
  const { draft, set } = useEditor();
  useCommands(
    LEVELS.map(({ value }) => ({
      label: `Confidence: ${value}`,
      keys: [CONFIDENCE_KEYS[value]],
      group: 'Answer',
      run: () => set({ confidence: value }),
    })),
  );
  return (
    <InlineField title="Confidence">
      <Choice
        className="flex flex-1"
        label="Confidence"
        value={draft.confidence}
        onChange={(confidence) => set({ confidence })}
        options={LEVELS.map(({ value, label }) => ({
          value,
          label,
          shortcut: CONFIDENCE_KEYS[value],
        }))}
      />
    </InlineField>
  );
}

export function ActorField(): ReactNode {
  const { draft, set } = useEditor();
  const actors = useReader((state) => state.actors);
  const stepActor = useOutlineRow(draft.steps[0] ?? 0)?.actor;
  const actor = draft.actor || stepActor || '';
  const menu = useRef<HTMLSelectElement>(null);
  const run = (): void => menu.current?.focus();
  useCommands([{ label: 'Choose the responsible actor', keys: ['@'], group: 'Answer', run }]);
  return (
    <label className="flex items-center justify-between gap-3 text-[13px] font-medium whitespace-nowrap">
      <span className="flex items-center gap-2">
        Responsible actor <Kbd>@</Kbd>
      </span>
      <Select
        ref={menu}
        className="h-7!"
        value={actor}
        onValue={(actor) => set({ actor })}
        options={[...new Set([...actors, actor])]}
      />
    </label>
  );
}
