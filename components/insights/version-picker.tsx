'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Select } from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import type { VersionsReply } from '@/lib/core/api/task-insights';
import { plural } from '@/lib/core/format';
import type { Versions } from '@/lib/core/insights/run-sets';
import { keyName } from '@/lib/core/run-table/keys';
import type { Scope } from './task-parts';

type Props = Scope & Omit<VersionsReply, 'compared'> & { versions?: Versions };

const LABEL = 'flex min-w-0 items-center gap-2 text-muted';
const SELECT = 'max-w-64 text-ink';

export function VersionPicker({ project, filter, keys, by, values, versions }: Props): ReactNode {
  const router = useRouter();
  const go = (to: Partial<Versions>) =>
    router.push(projectHref(project, 'insights/versions', { ...filter, ...to }), { scroll: false });
  const side = (label: string, own: 'before' | 'after', other: 'before' | 'after') =>
    versions && (
      <label className={LABEL}>
        {label}
        <Select
          className={SELECT}
          value={versions[own]}
          // Choosing the other side's value swaps the two.
          onValue={(value) =>
            go({
              ...versions,
              [own]: value,
              ...(value === versions[other] && { [other]: versions[own] }),
            })
          }
          options={values.map(({ value, runs }) => [
            value,
            `${value || 'No value'} (${plural(runs, 'run')})`,
          ])}
        >
          {!values.some(({ value }) => value === versions[own]) && (
            <option value={versions[own]}>{versions[own] || 'No value'}</option>
          )}
        </Select>
      </label>
    );
  return (
    <div className="flex flex-wrap items-center gap-x-5 gap-y-2">
      <label className={LABEL}>
        Compare by
        <Select
          className={SELECT}
          value={by}
          onValue={(by) => go({ by })}
          options={keys.map((key) => [key, keyName(key)])}
        />
      </label>
      {side('Before', 'before', 'after')}
      {side('After', 'after', 'before')}
    </div>
  );
}
