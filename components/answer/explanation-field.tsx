import { useRef, type ReactNode } from 'react';
import { useCommands } from '../trace/commands';
import { useOutlineRow, useReader } from '../trace/reader-context';
import { Choice } from '../ui/choice';
import { Select, Textarea } from '../ui/field';
import { Kbd } from '../ui/kbd';
import { useEditor } from './editor';
import { LEVELS, Section } from './form-parts';

/** What should have happened; or, for a verdict with no step, why. */
export function ExplanationField(): ReactNode {
  const { draft, set } = useEditor();
  const box = useRef<HTMLTextAreaElement>(null);
  const stepless = draft.verdict === 'no_failure' || draft.verdict === 'undeterminable';
  const field = stepless ? 'reason' : 'shouldHave';
  const title = stepless ? 'Why (optional)' : 'What should have happened';
  useCommands([
    {
      id: 'explain',
      label: 'Write what should have happened',
      keys: ['w'],
      group: 'Answer',
      run: () => box.current?.focus(),
    },
  ]);
  return (
    <Section title={title} action={<Kbd>W</Kbd>}>
      <Textarea
        ref={box}
        aria-label={title}
        className="field-sizing-content max-h-60 min-h-16"
        value={draft[field] ?? ''}
        onChange={(event) => set({ [field]: event.target.value })}
      />
    </Section>
  );
}

const CONFIDENCE_KEYS = { low: '-', medium: '=', high: '+' };

export function ConfidenceField(): ReactNode {
  const { draft, set } = useEditor();
  useCommands(
    LEVELS.map(({ value }) => ({
      id: `confidence ${value}`,
      label: `Confidence: ${value}`,
      keys: [CONFIDENCE_KEYS[value]],
      group: 'Answer',
      run: () => set({ confidence: value }),
    })),
  );
  return (
    <Section title="Confidence">
      <Choice
        label="Confidence"
        value={draft.confidence}
        onChange={(confidence) => set({ confidence })}
        options={LEVELS.map(({ value, label }) => ({
          value,
          label: (
            <>
              {label} <Kbd>{CONFIDENCE_KEYS[value]}</Kbd>
            </>
          ),
        }))}
      />
    </Section>
  );
}

export function ActorField(): ReactNode {
  const { draft, set } = useEditor();
  const actors = useReader((state) => state.actors);
  const stepActor = useOutlineRow(draft.steps[0] ?? 0)?.actor;
  if (draft.steps.length === 0) return null;
  const actor = draft.actor ?? stepActor ?? '';
  return (
    <label className="flex items-center justify-between gap-3 text-[13px] font-medium whitespace-nowrap">
      Responsible actor
      <Select
        className="h-7!"
        value={actor}
        onChange={(event) => set({ actor: event.target.value })}
      >
        {[...new Set([...actors, actor])].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
    </label>
  );
}
