'use client';

import type { ReactNode } from 'react';
import { ActionButton } from '@/components/api/actions';
import { api, apiUrl } from '@/components/api/client';
import { DownloadLink } from '@/components/api/download-link';
import { UnlessArchived } from '@/components/ui/archived';
import { buttonClass, ButtonLink, Link } from '@/components/ui/button';
import { LinkTabs, projectHref, runsHref } from '@/components/ui/links';
import { ListPages } from '@/components/ui/list-pages';
import { Card, EmptyState } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { DiagnosisFilter, DiagnosisResults } from '@/lib/core/api/diagnoses';
import { formatCount, plural } from '@/lib/core/format';
import { ResultRows } from './result-rows';

interface Props {
  project: string;
  filter: DiagnosisFilter;
  results: DiagnosisResults;
  isLead: boolean;
}

export function LeftOut({ project, results }: Pick<Props, 'project' | 'results'>): ReactNode {
  const { hiddenRuns, couldReview, inSample, withheld } = results;
  // The warning stands beside the button, so the button need not ask again.
  const isWarned = couldReview > 0;
  return (
    <>
      {inSample > 0 && (
        <Notice>
          Left out until labelled: {plural(inSample, 'run')} in a{' '}
          <Link className="link" href={projectHref(project, 'insights/shares')}>
            random sample
          </Link>
          .
        </Notice>
      )}
      {hiddenRuns > 0 && inSample === 0 && (
        <Notice tone="warn">
          <div className="flex flex-wrap items-center justify-between gap-3">
            <p className="min-w-0 flex-1">
              Diagnoses of {plural(hiddenRuns, 'run')} are left out, to keep reviews blind. Showing
              them is recorded
              {isWarned
                ? `, and you can then no longer review ${couldReview < hiddenRuns ? `${formatCount(couldReview)} of ` : ''}those runs.`
                : ', and you will never be given those runs to review.'}
            </p>
            <ActionButton
              size="sm"
              run={(ask) =>
                ask((isSure) =>
                  api('POST /projects/{project}/diagnoses/show', {
                    project,
                    unblind: isSure || isWarned,
                  }),
                )
              }
            >
              Show them
            </ActionButton>
          </div>
        </Notice>
      )}
      <Notice>
        {withheld > 0 &&
          `Withheld: ${plural(withheld, 'diagnosis', 'diagnoses')} made with an outcome or a reference that the project now hides. Diagnose those runs again for answers made without them.`}
      </Notice>
    </>
  );
}

function Filters({ project, filter, results, isLead }: Props): ReactNode {
  const tab = (name: string, to: DiagnosisFilter) => ({
    name,
    href: projectHref(project, 'diagnoses', to),
    current: to.method === filter.method && to.votes === filter.votes,
  });
  const tabs = [
    tab('All methods', {}),
    ...results.methods.map((method) => tab(method, { method })),
    ...(results.split
      ? [tab(`Split votes · ${formatCount(results.split)}`, { votes: 'split' })]
      : []),
  ];
  return (
    <div className="flex flex-wrap items-center justify-between gap-3">
      <LinkTabs label="Which diagnoses" look="pills" tabs={tabs} />
      {isLead && results.split > 0 && (
        <UnlessArchived>
          <ButtonLink size="sm" href={runsHref(project, { votes: 'split' })}>
            Send {plural(results.split, 'split run')} to people
          </ButtonLink>
        </UnlessArchived>
      )}
    </div>
  );
}

/** The table of diagnoses, with its filters, its files and what it leaves out. */
export function Results(props: Props): ReactNode {
  const { project, filter, results, isLead } = props;
  const { total, runs, tokens, hiddenRuns, withheld } = results;
  const download = (format: 'csv' | 'jsonl', name: string): ReactNode => (
    <DownloadLink
      className={buttonClass({ size: 'sm' })}
      href={apiUrl('GET /projects/{project}/diagnoses/download', { project, ...filter, format })}
    >
      Download {name}
    </DownloadLink>
  );
  const isFiltered = Object.values(filter).some(Boolean);
  return (
    <>
      <LeftOut {...props} />
      {(total > 0 || isFiltered) && <Filters {...props} />}
      {total > 0 && (
        <Card
          flush
          title={`${plural(total, 'diagnosis', 'diagnoses')} of ${plural(runs, 'run')}`}
          description={
            tokens > 0 &&
            `They took ${plural(tokens, 'token')}, without earlier tries and replies from the cache.`
          }
          actions={
            <>
              {download('csv', 'CSV')}
              {download('jsonl', 'JSON Lines')}
            </>
          }
        >
          <ResultRows project={project} rows={results.items} />
        </Card>
      )}
      {total === 0 && isFiltered && <EmptyState title="No diagnosis in view matches" />}
      {total + hiddenRuns + withheld === 0 && !isFiltered && (
        <EmptyState
          title="No diagnoses yet"
          description={
            isLead
              ? 'Diagnose all failed runs here, or choose some in the table of runs. The method "rules" needs no model, no labels and no release.'
              : 'They appear here once a lead has had runs diagnosed.'
          }
        />
      )}
      <ListPages nextCursor={results.nextCursor} />
    </>
  );
}
