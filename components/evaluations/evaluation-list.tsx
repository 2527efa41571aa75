import type { ReactNode } from 'react';
import { isRunning } from '@/components/api/client';
import { JobProgress } from '@/components/api/job-progress';
import { FigureDetail, FigureValue } from '@/components/charts/figure';
import { Link } from '@/components/ui/button';
import { PageLinks, projectHref } from '@/components/ui/links';
import { Card } from '@/components/ui/page';
import { numeric, Table, Td } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { EvaluationView } from '@/lib/core/api/evaluations';
import type { OutputOf } from '@/lib/core/api/routes';

/** The progress of an evaluation that has no report yet, or why it stopped. */
export function Unfinished({
  project,
  evaluation,
}: {
  project: string;
  evaluation: EvaluationView;
}): ReactNode {
  const { job } = evaluation;
  if (job && isRunning(job)) return <JobProgress project={project} job={job.id} />;
  return <p className="wrap-anywhere text-danger">{job?.error ?? 'Cancelled.'}</p>;
}

interface EvaluationListProps {
  project: string;
  page: OutputOf<'GET /projects/{project}/evaluations'>;
  cursor?: string;
}

export function EvaluationList({ project, page, cursor }: EvaluationListProps): ReactNode {
  if (page.items.length === 0) return null;
  return (
    <Card flush>
      <Table
        label="Evaluations"
        columns={[
          'Release',
          'Started',
          'Scored on',
          numeric('Methods'),
          'Best method',
          numeric('Exact'),
        ]}
      >
        {page.items.map((evaluation) => {
          const { id, release, createdAt, options, best, finished, methodsScored } = evaluation;
          return (
            <tr key={id}>
              <Td>
                <Link className="link font-medium" href={projectHref(project, `evaluations/${id}`)}>
                  {release}
                </Link>
              </Td>
              <Td className="text-muted">
                <Time value={createdAt} />
              </Td>
              <Td>
                {options.split === 'all' ? 'Every run' : `The ${options.split} split`}, seed{' '}
                {options.seed}
              </Td>
              <Td numeric>{methodsScored}</Td>
              {best ? (
                <>
                  <Td>{best.method}</Td>
                  <Td numeric>
                    <FigureValue statistic={best.exact} style="percent" />
                    <span className="ml-2 text-xs text-muted">
                      <FigureDetail statistic={best.exact} style="percent" />
                    </span>
                  </Td>
                </>
              ) : (
                <Td colSpan={2} className="w-2/5 text-muted">
                  {finished ? (
                    'Hidden while its runs are under review'
                  ) : (
                    <Unfinished project={project} evaluation={evaluation} />
                  )}
                </Td>
              )}
            </tr>
          );
        })}
      </Table>
      <div className="border-t p-2 empty:hidden">
        <PageLinks
          cursor={cursor}
          nextCursor={page.nextCursor}
          hrefOf={(to) => projectHref(project, 'evaluations', { cursor: to })}
        />
      </div>
    </Card>
  );
}
