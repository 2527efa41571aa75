import type { ComponentProps, ReactNode } from 'react';
import { Choice } from '@/components/ui/choice';
import { Checkbox, Field, NumberInput } from '@/components/ui/form';
import type { BatchDesign } from '@/lib/core/api/batches';
import { FIELD_NAMES, RUN_FIELDS, type RunField } from '@/lib/core/run-table/fields';

/** A run can be in one batch only, so a new batch is drawn from runs that have none. */
export const SAMPLE_FIELDS = RUN_FIELDS.filter((field) => field !== 'batch');

function NumberField({
  label,
  onNumber,
  ...input
}: { label: string; onNumber(value: number): void } & ComponentProps<'input'>): ReactNode {
  return (
    <Field label={label}>
      <NumberInput
        {...input}
        onChange={({ target }) => target.validity.valid && onNumber(target.valueAsNumber)}
      />
    </Field>
  );
}

export function DesignFields({
  design,
  onChange,
}: {
  design: BatchDesign;
  onChange(change: Partial<BatchDesign>): void;
}): ReactNode {
  const { stratifyBy } = design;
  const toggle = (field: RunField): void =>
    onChange({
      stratifyBy: SAMPLE_FIELDS.filter((each) => stratifyBy.includes(each) !== (each === field)),
    });
  return (
    <>
      <div className="grid grid-cols-3 gap-3">
        <NumberField
          label="Runs to draw"
          min={1}
          max={1_000_000}
          defaultValue={design.size}
          onNumber={(size) => onChange({ size })}
        />
        <NumberField
          label="Seed"
          max={2_000_000_000}
          defaultValue={design.seed}
          onNumber={(seed) => onChange({ seed })}
        />
        <NumberField
          label="Controls, %"
          title="Successful runs to add, as a share of the runs drawn"
          max={100}
          defaultValue={0}
          onNumber={(percent) => onChange({ controlShare: percent / 100 })}
        />
        <NumberField
          label="Reviewers"
          min={1}
          max={5}
          defaultValue={design.reviewers}
          onNumber={(reviewers) => onChange({ reviewers })}
        />
        <NumberField
          label="Double-reviewed, %"
          title="The share of runs that get that many reviewers. The rest get one"
          max={100}
          disabled={design.reviewers === 1}
          defaultValue={Math.round(design.overlap * 100)}
          onNumber={(percent) => onChange({ overlap: percent / 100 })}
        />
        <NumberField
          label="Tolerance, steps"
          max={1000}
          required={false}
          placeholder="As in the policy"
          onNumber={(steps) => onChange({ tolerance: Number.isNaN(steps) ? null : steps })}
        />
      </div>
      <fieldset>
        <legend className="mb-1 font-medium">Stratify by</legend>
        <div className="flex flex-wrap gap-x-4 gap-y-1.5">
          {SAMPLE_FIELDS.map((field) => (
            <Checkbox
              key={field}
              label={FIELD_NAMES[field]}
              checked={stratifyBy.includes(field)}
              onChange={() => toggle(field)}
            />
          ))}
        </div>
      </fieldset>
      {stratifyBy.length > 0 && (
        <Choice
          label="Runs from each stratum"
          options={[
            { value: 'proportional', label: "In proportion to a stratum's size" },
            { value: 'equal', label: 'The same number from each' },
          ]}
          value={design.allocation}
          onChange={(allocation) => onChange({ allocation })}
        />
      )}
      <Checkbox
        label="Sample successful runs too, as part of the corpus"
        checked={design.includeSucceeded}
        onChange={({ target }) => onChange({ includeSucceeded: target.checked })}
      />
    </>
  );
}
