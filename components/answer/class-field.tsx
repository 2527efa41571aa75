import { useRef, type ReactNode } from 'react';
import { useCommands } from '@/components/trace/commands';
import { TextButton } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import { Select } from '@/components/ui/form';
import { isStepless } from '@/lib/core/labels/answer';
import { className } from '@/lib/core/labels/compare-classes';
import { useEditor } from './editor';
import { ClassOptions, Section } from './form-parts';

/** Up to ten classes are buttons, one for each digit key. A longer taxonomy is a menu. */
const DIGITS = [...'1234567890'];
/** Two digits typed within this time are one number. */
const ONE_NUMBER_MS = 1000;

export function ClassField(): ReactNode {
  const { draft, form, set } = useEditor();
  const { taxonomy } = form;
  const own = (draft.taxonomy ?? taxonomy.id) === taxonomy.id;
  const chosen = taxonomy.classes.find(({ id }) => own && id === draft.failureClass);
  const choose = (id: string): void =>
    set({ failureClass: id || undefined, taxonomy: taxonomy.id, sourceClass: undefined });
  const laidOut = taxonomy.classes.length <= DIGITS.length;
  const typed = useRef({ digit: '', at: 0 });
  const typeDigit = (digit: string, alone: string): void => {
    const { digit: first, at } = typed.current;
    const follows = !laidOut && digit && first > '0' && Date.now() - at < ONE_NUMBER_MS;
    const named = follows && taxonomy.classes[Number(first + digit) - 1];
    typed.current = { digit: named ? '' : digit, at: Date.now() };
    choose(named ? named.id : alone);
  };
  useCommands(
    taxonomy.classes.map(({ id, name }, index) => ({
      id: `class ${id}`,
      label: name,
      keys: DIGITS.slice(index, index + 1),
      group: 'Failure class',
      run: () => typeDigit(DIGITS[index] ?? '', id),
    })),
  );

  const optional = draft.failureClass && isStepless(draft.verdict);
  return (
    <Section
      title={isStepless(draft.verdict) ? 'Failure class (optional)' : 'Failure class'}
      action={
        optional && (
          <TextButton className="text-xs" onClick={() => choose('')}>
            Clear
          </TextButton>
        )
      }
    >
      {draft.failureClass && !chosen && (
        <p className="rounded-md border border-accent bg-accent-soft px-2 py-1 text-[13px] text-accent">
          {className(draft)}, from another taxonomy.
        </p>
      )}
      {laidOut ? (
        <Choice
          label="Failure class"
          className="grid grid-cols-2"
          value={chosen?.id}
          onChange={choose}
          options={taxonomy.classes.map(({ id, name, description }, index) => ({
            value: id,
            title: description,
            label: name,
            shortcut: DIGITS[index],
          }))}
        />
      ) : (
        <Select aria-label="Failure class" value={chosen?.id ?? ''} onValue={choose}>
          <option value="">Choose a class, or type its number</option>
          <ClassOptions taxonomy={taxonomy} numbered />
        </Select>
      )}
      <p className="min-h-4 text-xs text-muted">
        {chosen?.description}
        {draft.sourceClass && ` The source calls it “${draft.sourceClass}”.`}
      </p>
    </Section>
  );
}
