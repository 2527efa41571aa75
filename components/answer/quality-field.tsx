import { useRef, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { useCommandGroup } from '@/components/trace/commands';
import { Kbd, TextButton } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import { Checkbox } from '@/components/ui/form';
import type { LuckFlag } from '@/lib/core/labels/answer';
import { LUCK_NAMES } from '@/lib/core/labels/names';
import { qualityFacts } from './answer-summary';
import { useEditor } from './editor';
import { FoldedItem, FoldedList } from './folded-item';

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
  const { draft, set, unfold } = useEditor();
  const rows = useRef<(HTMLElement | null)[]>([]);
  const luck = useRef<HTMLFieldSetElement>(null);
  const has = (flag: LuckFlag): boolean => draft.luck?.includes(flag) ?? false;
  const clear = (): void => set({ processQuality: undefined, outcomeQuality: undefined });
  const goTo = (element: HTMLElement | null | undefined): void => {
    flushSync(() => unfold('quality'));
    element?.focus();
  };
  useCommandGroup('Optional parts', [
    {
      label: 'Score process, then outcome: type 1 to 5 for each',
      keys: ['Q'],
      run: () => goTo(rows.current[0]),
    },
    {
      label: 'Signs of luck: Tab moves, Space ticks',
      keys: ['L'],
      run: () => goTo(luck.current?.querySelector('input')),
    },
  ]);
  // A digit is a score only while the row itself has the focus. Otherwise it chooses a class.
  const typeScore = (event: KeyboardEvent<HTMLElement>, index: number): void => {
    const [field] = SCORES[index] ?? [];
    if (!field || event.target !== event.currentTarget || event.repeat) return;
    if (/^\d$/.test(event.key)) {
      event.preventDefault();
      if (!SCALE.some(({ value }) => value === Number(event.key))) return;
      set({ [field]: Number(event.key) });
      rows.current[index + 1]?.focus();
    }
    if (!['Shift', 'Tab'].includes(event.key)) event.currentTarget.blur();
  };

  const summary = (
    <>
      <span className="text-[13px] leading-4 font-medium text-ink">Quality</span>{' '}
      {qualityFacts(draft).join(' · ') || <span className="text-muted">not scored</span>}{' '}
      <Kbd>Shift Q</Kbd>
    </>
  );
  return (
    <FoldedList>
      <FoldedItem name="quality" summary={summary}>
        <p className="flex justify-between gap-2 text-xs text-muted">
          1 is poor, 5 is sound
          {SCORES.some(([field]) => draft[field]) && (
            <TextButton onClick={clear}>Clear scores</TextButton>
          )}
        </p>
        {SCORES.map(([field, name], index) => (
          <div
            key={field}
            ref={(row) => void (rows.current[index] = row)}
            tabIndex={-1}
            onKeyDown={(event) => typeScore(event, index)}
            className="flex items-center rounded-md text-[13px]"
          >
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
        <fieldset ref={luck} className="flex flex-col gap-1 text-[13px]">
          <legend className="py-1 text-xs text-muted">
            Signs of luck or of a weak process <Kbd>Shift L</Kbd>
          </legend>
          {FLAGS.map((flag) => (
            <Checkbox
              key={flag}
              label={LUCK_NAMES[flag]}
              checked={has(flag)}
              onChange={() => set({ luck: FLAGS.filter((each) => has(each) !== (each === flag)) })}
            />
          ))}
        </fieldset>
      </FoldedItem>
    </FoldedList>
  );
}
