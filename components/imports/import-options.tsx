'use client';

import type { ReactNode } from 'react';
import type { ImportOptions } from '@/lib/core/api/imports';
import { Choice } from '../ui/choice';

const USES = [
  {
    value: 'reviews',
    label: 'Count as reviews',
    hint: 'Each data set, or each annotator in a table, is one reviewer.',
  },
  {
    value: 'calibration',
    label: 'Keep for calibration',
    hint: 'They can serve as trusted answers, and count as no review.',
  },
  { value: 'ignore', label: 'Ignore', hint: 'Only the runs and their outcomes are imported.' },
] as const;

const BASES = [
  { value: 0, label: 'From 0' },
  { value: 1, label: 'From 1' },
] as const;

export function OptionsForm({
  options,
  asksStepBase,
  onChange,
}: {
  options: ImportOptions;
  asksStepBase: boolean;
  onChange(options: ImportOptions): void;
}): ReactNode {
  return (
    <div className="flex flex-wrap gap-x-10 gap-y-4">
      <div className="flex w-112 flex-col gap-1">
        <p className="font-medium">Labels in these files</p>
        <Choice
          label="Labels in these files"
          options={[...USES]}
          value={options.labels}
          onChange={(labels) => onChange({ ...options, labels })}
        />
        <p className="text-xs text-muted">
          {USES.find(({ value }) => value === options.labels)?.hint}
        </p>
      </div>
      {asksStepBase && (
        <div className="flex w-72 flex-col gap-1">
          <p className="font-medium">Steps in the table count</p>
          <Choice
            label="Steps in the table count"
            options={[...BASES]}
            value={options.stepBase}
            onChange={(stepBase) => onChange({ ...options, stepBase })}
          />
          <p className="text-xs text-muted">The number that it gives a run&apos;s first step.</p>
        </div>
      )}
    </div>
  );
}
