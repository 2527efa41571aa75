'use client';

import { ListFilter, X } from 'lucide-react';
import { usePathname, useRouter, useSearchParams } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { useApi } from '@/components/api/use-api';
import { Button } from '@/components/ui/button';
import { Dialog, DialogButton, useCloseDialog } from '@/components/ui/dialog';
import { Field, Form, Input, Select } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import { runFilterSchema, type RunFilter } from '@/lib/core/api/run-table';
import { describeFigureFilter } from '@/lib/core/dashboard/figure-filter';
import { formatCount, plural } from '@/lib/core/format';
import { RUN_FIELDS } from '@/lib/core/run-table/fields';
import { describeValue, keyName, OPEN_FIELDS, wantedValues } from '@/lib/core/run-table/keys';
import { withoutValue, withValue } from '@/lib/core/run-table/keys';

const SUGGESTIONS = { limit: 30, delayMs: 150 };

/** The options of a menu of keys: the built-in fields, then the project's metadata keys. */
export function KeyOptions({ project, chosen }: { project: string; chosen?: string }): ReactNode {
  const { data } = useApi('GET /projects/{project}/run-keys', { project });
  const builtIn: string[] = [...OPEN_FIELDS, ...RUN_FIELDS];
  const own = new Set([
    ...(data?.keys ?? []),
    ...(chosen && !builtIn.includes(chosen) ? [chosen] : []),
  ]);
  const option = (key: string): ReactNode => (
    <option key={key} value={key}>
      {keyName(key)}
    </option>
  );
  return (
    <>
      {builtIn.map(option)}
      {own.size > 0 && <optgroup label="Metadata">{[...own].map(option)}</optgroup>}
    </>
  );
}

interface FilterProps {
  project: string;
  filter: RunFilter;
  onChange(filter: RunFilter): void;
}

function FilterDialog({ project, filter, onChange }: FilterProps) {
  const close = useCloseDialog();
  const [by, setBy] = useState('tag');
  const [search, setSearch] = useState('');
  const { data, error } = useApi(
    'GET /projects/{project}/run-groups',
    { project, ...filter, by, search, limit: SUGGESTIONS.limit },
    { delayMs: SUGGESTIONS.delayMs },
  );
  const choose = (value: string | null): void => {
    onChange(withValue(filter, by, value));
    close();
  };
  const chooseTyped = (): void => {
    const match = data?.groups.find(({ value }) => value === search) ?? data?.groups[0];
    if (match) choose(match.value);
  };
  return (
    <Dialog title="Add a filter">
      <Form whenArchived className="grid grid-cols-2 gap-3" onFields={chooseTyped}>
        <Field label="Field">
          <Select value={by} onValue={setBy}>
            <KeyOptions project={project} />
          </Select>
        </Field>
        <Field label="Find a value">
          <Input type="search" maxLength={300} value={search} onValue={setSearch} />
        </Field>
      </Form>
      <Notice tone="danger">{error}</Notice>
      <ul aria-label="Values" className="-mx-2 h-64 overflow-y-auto">
        {data?.groups.map(({ value, name, runs }) => (
          <li key={JSON.stringify(value)}>
            <button
              type="button"
              className="flex w-full justify-between gap-4 rounded px-2 py-1.5 text-left hover:bg-sunken"
              onClick={() => choose(value)}
            >
              <span className={value === null ? 'text-muted' : 'truncate'}>{name}</span>{' '}
              <span className="shrink-0 text-muted tabular-nums">{plural(runs, 'run')}</span>
            </button>
          </li>
        ))}
        {data?.total === 0 && <li className="px-2 py-1.5 text-muted">No value matches.</li>}
      </ul>
      {data && data.total > data.groups.length && (
        <p className="text-xs text-muted">
          The {data.groups.length} commonest of {formatCount(data.total)} values. Type to find
          another.
        </p>
      )}
    </Dialog>
  );
}

function FilterChip({ text, onRemove }: { text: string; onRemove(): void }): ReactNode {
  return (
    <Button
      aria-label={`Remove the filter "${text}"`}
      title={text}
      className="border-accent! bg-accent-soft! font-normal"
      onClick={onRemove}
    >
      <span className="max-w-96 truncate">{text}</span> <X />
    </Button>
  );
}

/** A chip for each filter that has no menu: tags, metadata and the like, and those a figure set. */
export function FilterChips({ filter, onChange }: Omit<FilterProps, 'project'>): ReactNode {
  const chips = [
    ...wantedValues(filter).map(([key, value]) => ({
      text: describeValue(key, value),
      without: withoutValue(filter, key, value),
    })),
    ...describeFigureFilter(filter).map(({ key, text }) => ({
      text: text.charAt(0).toUpperCase() + text.slice(1),
      without: { ...filter, [key]: undefined },
    })),
  ];
  return chips.map(({ text, without }, at) => (
    <FilterChip key={at} text={text} onRemove={() => onChange(without)} />
  ));
}

export function AddFilter({ label, ...props }: FilterProps & { label: string }): ReactNode {
  return (
    <DialogButton dialog={<FilterDialog {...props} />}>
      <ListFilter /> {label}
    </DialogButton>
  );
}

/** For any page that takes the runs table's filter from its address. It keeps the rest of the query. */
export function FilterBar({ project }: { project: string }): ReactNode {
  const [router, path, query] = [useRouter(), usePathname(), useSearchParams()];
  const isFilter = ([name]: [string, string]): boolean =>
    Object.hasOwn(runFilterSchema.shape, name);
  const filter =
    runFilterSchema.safeParse(Object.fromEntries([...query].filter(isFilter))).data ?? {};
  function onChange(next: RunFilter): void {
    const kept = [...query].filter((entry) => !isFilter(entry) && entry[0] !== 'cursor');
    const given = Object.entries(next).filter(([, value]) => value !== undefined);
    router.push(`${path}?${new URLSearchParams([...kept, ...given])}`, { scroll: false });
  }
  const chip = (key: keyof RunFilter, text: string): ReactNode => (
    <FilterChip key={key} text={text} onRemove={() => onChange({ ...filter, [key]: undefined })} />
  );
  return (
    <div role="group" aria-label="Filters" className="flex flex-wrap gap-2">
      {RUN_FIELDS.map((key) => filter[key] && chip(key, describeValue(key, filter[key])))}
      {filter.q && chip('q', `Search: ${filter.q}`)}
      <FilterChips filter={filter} onChange={onChange} />
      <AddFilter label="Filter" {...{ project, filter, onChange }} />
    </div>
  );
}
