import type { ReactNode } from 'react';
import { TextButton } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import { Checkbox } from '@/components/ui/form';
import type { LuckFlag } from '@/lib/core/labels/answer';
import { LUCK_NAMES } from '@/lib/core/labels/names';
import { useEditor } from './editor';
import { Section } from './form-parts';

const SCALE = [1, 2, 3, 4, 5].map((value) => ({
  value,
  label: <span className="mx-auto">{value}</span>,
}));
const SCORES = [
  ['processQuality', 'Process'],
  ['outcomeQuality', 'Outcome'],
] as const;
const FLAGS = Object.keys(LUCK_NAMES) as LuckFlag[];

export function QualityField(): ReactNode {
  const { draft, set } = useEditor();
  const has = (flag: LuckFlag): boolean => draft.luck?.includes(flag) ?? false;
  const clear = (): void => set({ processQuality: undefined, outcomeQuality: undefined });
  return (
    <Section
      title="Quality"
      action={
        <span className="flex gap-2 text-xs text-muted">
          1 is poor, 5 is sound
          {SCORES.some(([field]) => draft[field]) && (
            <TextButton onClick={clear}>Clear scores</TextButton>
          )}
        </span>
      }
    >
      {SCORES.map(([field, name]) => (
        <div key={field} className="flex items-center text-[13px]">
          <span className="w-20">{name}</span>
          <Choice
            label={`${name} quality`}
            className="flex flex-1"
            options={SCALE}
            value={draft[field]}
            onChange={(score) => set({ [field]: score })}
          />
        </div>
      ))}
      <fieldset className="flex flex-col gap-1 text-[13px]">
        <legend className="py-1 text-xs text-muted">Signs of luck or of a weak process</legend>
        {FLAGS.map((flag) => (
          <Checkbox
            key={flag}
            label={LUCK_NAMES[flag]}
            checked={has(flag)}
            onChange={() => set({ luck: FLAGS.filter((each) => has(each) !== (each === flag)) })}
          />
        ))}
      </fieldset>
    </Section>
  );
}
