'use client';

import clsx from 'clsx';
import { Download, Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useOptimistic, useState, useTransition, type ReactNode } from 'react';
import { apiUrl } from '@/components/api/client';
import { DownloadLink } from '@/components/api/download-link';
import { Button, buttonClass, ButtonLink } from '@/components/ui/button';
import { Form, Input, Select } from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import { ListPages } from '@/components/ui/list-pages';
import { Card, EmptyState, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { RunGroups } from '@/lib/core/api/run-groups';
import type { SavedFilter } from '@/lib/core/api/saved-filters';
import type { Facets, RunFilter, RunPage, RunSort } from '@/lib/core/api/run-table';
import { formatCount } from '@/lib/core/format';
import { can, type Role } from '@/lib/core/protocol/permissions';
import type { Policy } from '@/lib/core/protocol/policy';
import { ReportNotice, type Report } from './bulk-actions';
import { AddFilter, KeyOptions } from './filter-bar';
import { FilterSelects } from './filter-selects';
import { GroupRows } from './group-rows';
import { RunRows } from './run-rows';
import { SavedFilters } from './saved-filters';
import { useSelection } from './selection';
import { SelectionBar } from './selection-bar';

const SORT_NAMES: Record<RunSort, string> = {
  oldest: 'Oldest first',
  newest: 'Newest first',
  longest: 'Longest first',
  shortest: 'Shortest first',
};

interface Props {
  project: string;
  filter: RunFilter;
  sort: RunSort;
  /** The key that the runs are grouped by, and their groups. */
  by?: string;
  groups?: RunGroups;
  saved: SavedFilter[];
  limit?: number;
  page: RunPage;
  facets: Facets;
  roles: Role[];
  policy: Policy;
}
type Choices = Pick<Props, 'filter' | 'sort' | 'by'>;

function Controls({
  project,
  facets,
  choices,
  onChange,
}: Pick<Props, 'project' | 'facets'> & {
  choices: Choices;
  onChange(next: Choices): void;
}): ReactNode {
  const { filter, sort, by } = choices;
  return (
    <div className="flex flex-col gap-2">
      <Form
        role="search"
        whenArchived
        className="flex gap-2"
        onFields={(field) =>
          onChange({ ...choices, filter: { ...filter, q: field('q').trim() || undefined } })
        }
      >
        <Input
          key={filter.q}
          name="q"
          type="search"
          maxLength={200}
          className="flex-1"
          aria-label="Search the steps"
          placeholder='Search every step for words or a "quoted phrase", or give a run&apos;s id'
          defaultValue={filter.q}
        />
        <Button type="submit">
          <Search /> Search
        </Button>
        <Select
          aria-label="Order"
          value={sort}
          onValue={(value) => onChange({ ...choices, sort: value as RunSort })}
          options={Object.entries(SORT_NAMES)}
        />
        <Select
          aria-label="Group by"
          className={clsx('w-36 truncate', by && 'border-accent! bg-accent-soft!')}
          value={by ?? ''}
          onValue={(value) => onChange({ ...choices, by: value || undefined })}
        >
          <option value="">{by ? 'No groups' : 'Group by'}</option>
          <KeyOptions project={project} chosen={by} />
        </Select>
      </Form>
      <div className="flex flex-wrap gap-2">
        <FilterSelects
          facets={facets}
          filter={filter}
          onChange={(next) => onChange({ ...choices, filter: next })}
        />
        <AddFilter
          label="More filters"
          project={project}
          filter={filter}
          onChange={(next) => onChange({ ...choices, filter: next })}
        />
        {Object.values(filter).some(Boolean) && (
          <Button variant="ghost" onClick={() => onChange({ ...choices, filter: {} })}>
            Clear
          </Button>
        )}
      </div>
    </div>
  );
}

export function RunsPage(props: Props): ReactNode {
  const { project, filter, sort, limit, page, facets, roles, policy } = props;
  const { by, groups, saved } = props;
  const router = useRouter();
  const [loading, startLoading] = useTransition();
  const [choices, showChoices] = useOptimistic<Choices>({ filter, sort, by });
  const [report, setReport] = useState<Report>();
  const selection = useSelection(page.items);
  const isLead = can(roles, 'manage');

  const hrefOf = (to: Choices): string =>
    projectHref(project, 'runs', {
      ...to.filter,
      sort: to.sort === 'oldest' ? undefined : to.sort,
      by: to.by,
      limit,
    });
  const go = (to: Choices): void => {
    setReport(undefined);
    startLoading(() => {
      showChoices(to);
      router.push(hrefOf(to));
    });
  };

  if (facets.length.length === 0) {
    return (
      <Page title="Runs">
        <EmptyState
          title="No runs yet"
          description="Runs appear here once a lead has imported them."
          actions={isLead && <ButtonLink href={`/p/${project}/import`}>Import runs</ButtonLink>}
        />
      </Page>
    );
  }
  return (
    <Page
      title="Runs"
      width="wide"
      actions={
        <>
          <SavedFilters {...{ project, filter, saved }} />
          <DownloadLink
            className={buttonClass()}
            href={apiUrl('GET /projects/{project}/runs-file', { project, ...filter, sort })}
          >
            <Download /> Download CSV
          </DownloadLink>
        </>
      }
    >
      <Controls project={project} facets={facets} choices={choices} onChange={go} />
      {report && <ReportNotice {...report} />}
      <Notice>
        {page.hidden > 0 &&
          `You may still review ${formatCount(page.hidden)} of these, so their state and labels are hidden from you, in filters and counts too.`}
      </Notice>
      {page.total === 0 ? (
        <EmptyState title="No run matches" description="Try fewer words, or clear a filter." />
      ) : by && groups ? (
        <div inert={loading} className={clsx(loading && 'opacity-60')}>
          <GroupRows {...{ project, filter, by }} {...groups} />
        </div>
      ) : (
        <div inert={loading} className={clsx(loading && 'opacity-60')}>
          <Card flush>
            <SelectionBar
              {...{ project, filter, selection, isLead, policy }}
              total={page.total}
              onDone={setReport}
            />
            <RunRows project={project} rows={page.items} selection={selection} />
          </Card>
        </div>
      )}
      <ListPages nextCursor={groups ? null : page.nextCursor} />
    </Page>
  );
}
