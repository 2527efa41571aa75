import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Select } from '@/components/ui/form';
import type { Facets, RunFilter } from '@/lib/core/api/run-table';
import { formatCount } from '@/lib/core/format';
import { FIELD_NAMES, RUN_FIELDS, valueName, type RunField } from '@/lib/core/run-table/fields';
import { FilterChips } from './filter-bar';

interface FilterSelectsProps {
  facets: Facets;
  filter: RunFilter;
  fields?: RunField[];
  onChange(filter: RunFilter): void;
}

/** One menu for each field that some run has a value in, and a chip for any other filter. */
export function FilterSelects(props: FilterSelectsProps): ReactNode {
  const { facets, filter, fields = RUN_FIELDS, onChange } = props;
  const menus = fields.map((field) => {
    const [values, chosen] = [facets[field], filter[field]];
    if (values.length === 0 && chosen === undefined) return null;
    return (
      <Select
        key={field}
        aria-label={FIELD_NAMES[field]}
        className={clsx('w-34 truncate', chosen !== undefined && 'border-accent! bg-accent-soft!')}
        value={chosen ?? ''}
        onValue={(value) => onChange({ ...filter, [field]: value || undefined })}
      >
        <option value="">{chosen === undefined ? FIELD_NAMES[field] : 'Any'}</option>
        {chosen !== undefined && !values.some(({ value }) => value === chosen) && (
          <option value={chosen}>{valueName(field, chosen)}</option>
        )}
        {values.map(({ value, name, runs }) => (
          <option key={value} value={value}>
            {value === chosen ? name : `${name} (${formatCount(runs)})`}
          </option>
        ))}
      </Select>
    );
  });
  return (
    <>
      {menus}
      <FilterChips filter={filter} onChange={onChange} />
    </>
  );
}
