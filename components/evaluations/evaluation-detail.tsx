import clsx from 'clsx';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { apiUrl, isRunning } from '@/components/api/client';
import { DownloadLink } from '@/components/api/download-link';
import { TableCard } from '@/components/charts/data-table';
import { buttonClass } from '@/components/ui/button';
import { LinkTabs, projectHref } from '@/components/ui/links';
import { Card, EmptyState, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { OutputOf } from '@/lib/core/api/routes';
import type { Report } from '@/lib/core/evaluation/report';
import {
  dataSummary,
  rankedMethods,
  reportTables,
  type ReportTable,
} from '@/lib/core/evaluation/tables';
import { plural } from '@/lib/core/format';
import { DeleteEvaluation, OpenReport } from './evaluation-actions';
import { Unfinished } from './evaluation-list';
import { MissList, type Misses } from './miss-list';
import { Leaderboard, LeadTimeCharts, Provenance } from './report-views';

/** Each view with the ids of its tables. A table that none of them names goes under More measures. */
const VIEWS = [
  { id: 'leaderboard', name: 'Leaderboard', tables: /^accuracy$/ },
  { id: 'comparisons', name: 'Comparisons', tables: /^(baseline|length-trend|comparisons)$/ },
  { id: 'breakdown', name: 'Breakdown', tables: /^(benchmark|model|by-.*|length|class)$/ },
  { id: 'labels', name: 'Label noise', tables: /^(label-noise|annotators)$/ },
  { id: 'lead-time', name: 'Lead time', tables: /^lead-time/ },
  { id: 'ablations', name: 'Ablations', tables: /^ablation/ },
  { id: 'cost', name: 'Cost', tables: /^(cost|answers)$/ },
  { id: 'measures', name: 'More measures', tables: /^/ },
];

function viewsOf(report: Report) {
  const all = reportTables(report);
  const home = ({ id }: ReportTable) => VIEWS.find(({ tables }) => tables.test(id));
  const views = VIEWS.map((view) => ({
    ...view,
    tables: all.filter((table) => home(table) === view),
  })).filter(({ tables }) => tables.length > 0);
  return report.data.decisive ? [...views, { id: 'misses', name: 'Misses', tables: [] }] : views;
}

/** More would push the figures off the first screen. Each failure adds one. */
const WARNINGS_SHOWN = 3;

function Warnings({ report: { warnings, failed } }: { report: Report }): ReactNode {
  if (!warnings.length) return null;
  const shown = WARNINGS_SHOWN + failed.length;
  const list = (lines: string[]) => (
    <ul className={clsx('flex flex-col gap-1', warnings.length > 1 && 'list-disc pl-4')}>
      {lines.map((line, at) => (
        <li key={at}>{line}</li>
      ))}
    </ul>
  );
  return (
    <Notice tone={failed.length ? 'danger' : 'warn'}>
      {list(warnings.slice(0, shown))}
      {warnings.length > shown && (
        <details className="mt-1">
          <summary className="cursor-pointer">
            {plural(warnings.length - shown, 'more warning')}
          </summary>
          {list(warnings.slice(shown))}
        </details>
      )}
    </Notice>
  );
}

function Contents({ tables }: { tables: ReportTable[] }): ReactNode {
  if (tables.length < 2) return null;
  return (
    <nav aria-label="Tables in this view" className="-mt-2 flex flex-wrap gap-x-5 gap-y-1 text-xs">
      {tables.map(({ id, title }) => (
        <a key={id} className="link" href={`#${id}`}>
          {title}
        </a>
      ))}
    </nav>
  );
}

const FILES = [
  ['html', 'HTML'],
  ['csv', 'CSV'],
  ['tex', 'LaTeX'],
  ['json', 'JSON'],
] as const;

interface Shown {
  project: string;
  view?: string;
  misses?: Misses;
}

function Results({
  project,
  id,
  report,
  view: asked,
  misses,
}: Shown & { id: string; report: Report }): ReactNode {
  const views = viewsOf(report);
  const current = views.find((view) => view.id === asked) ?? views[0];
  const href = (view: string, method?: string) =>
    projectHref(project, `evaluations/${id}`, { view, method });
  const tabs = views.map((view) => ({
    name: view.name,
    href: href(view.id),
    current: view === current,
  }));
  const methods = rankedMethods(report).map(([name]) => name);
  return (
    <>
      <Warnings report={report} />
      <LinkTabs label="Views of the evaluation" look="pills" tabs={tabs} />
      <Contents tables={current?.tables ?? []} />
      {current?.id === 'lead-time' && <LeadTimeCharts report={report} />}
      {misses ? (
        <MissList project={project} evaluation={id} methods={methods} misses={misses} />
      ) : (
        current?.tables.map((table) =>
          table.id === 'accuracy' ? (
            <Leaderboard
              key={table.id}
              report={report}
              table={table}
              missesHref={(method) => href('misses', method)}
            />
          ) : (
            <div key={table.id} id={table.id} className="scroll-mt-28">
              <TableCard
                title={table.title}
                description={table.description}
                table={table}
                latex={table}
              />
            </div>
          ),
        )
      )}
      {current?.id === 'leaderboard' && <Provenance report={report} />}
    </>
  );
}

export function EvaluationDetail({
  evaluation,
  ...shown
}: Shown & {
  evaluation: OutputOf<'GET /projects/{project}/evaluations/{evaluation}'>;
}): ReactNode {
  const { id, release, report, finished } = evaluation;
  const at = { project: shown.project, evaluation: id };
  const actions = (
    <>
      {report &&
        FILES.map(([format, name]) => (
          <DownloadLink
            key={format}
            aria-label={`Download the report as ${name}`}
            className={buttonClass({ size: 'sm' })}
            href={apiUrl('GET /projects/{project}/evaluations/{evaluation}/report', {
              ...at,
              format,
            })}
          >
            <Download aria-hidden />
            {name}
          </DownloadLink>
        ))}
      {!isRunning(evaluation.job) && <DeleteEvaluation {...at} />}
    </>
  );
  return (
    <Page
      title={`Evaluation of ${release}`}
      description={report && dataSummary(report)[0]}
      actions={actions}
    >
      {report && <Results {...shown} id={id} report={report} />}
      {!finished && (
        <Card>
          <Unfinished project={at.project} evaluation={evaluation} />
        </Card>
      )}
      {finished && !report && (
        <EmptyState
          title="This report is hidden from you"
          description="Some runs in its release are being reviewed again, and its figures could reveal their labels. You can open it anyway, which is recorded in the audit log."
          actions={<OpenReport project={at.project} release={release} />}
        />
      )}
    </Page>
  );
}
