import type { ReactNode } from 'react';
import { Link } from '@/components/ui/button';
import { LinkTabs, PageLinks, projectHref, type Query } from '@/components/ui/links';
import { Card, EmptyState } from '@/components/ui/page';
import { hiddenHeading, numeric, Table, Td } from '@/components/ui/table';
import type { OutputOf } from '@/lib/core/api/routes';
import { formatPercent } from '@/lib/core/format';
import { SpotCheck } from './evaluation-actions';

export interface Misses {
  method: string;
  agreed: boolean;
  cursor?: string;
  page: OutputOf<'GET /projects/{project}/evaluations/{evaluation}/misses'>;
}

interface MissListProps {
  project: string;
  evaluation: string;
  methods: string[];
  misses: Misses;
}

export function MissList(props: MissListProps): ReactNode {
  const {
    project,
    evaluation,
    methods,
    misses: { method, agreed, cursor, page },
  } = props;
  const base = `evaluations/${evaluation}`;
  const href = (change: Query) =>
    projectHref(project, base, {
      view: 'misses',
      method,
      agreed: agreed ? 1 : undefined,
      ...change,
    });
  const scopes = [
    { name: 'Every miss', href: href({ agreed: undefined }), current: !agreed },
    { name: 'Agreed runs', href: href({ agreed: 1 }), current: agreed },
  ];
  const tabs = methods.map((name) => ({
    name,
    href: href({ method: name }),
    current: name === method,
  }));
  return (
    <>
      <div className="flex flex-wrap justify-between gap-3">
        <LinkTabs label="Method" look="pills" tabs={tabs} />
        <LinkTabs label="Runs" look="pills" tabs={scopes} />
      </div>
      {page.items.length === 0 ? (
        <EmptyState
          title="No misses here"
          description="Choose another method, or every miss. Runs that are under review are left out."
        />
      ) : (
        <Card
          flush
          title={`Where ${method} missed`}
          description="The most confident predictions come first. If the reviewers agreed and the method confidently differs, the reviewers may be wrong. A spot check sends the run to an adjudicator."
        >
          <Table
            label="Misses"
            columns={[
              'Run',
              numeric('Steps'),
              numeric('Labelled'),
              numeric('Predicted'),
              numeric('Confidence'),
              hiddenHeading('Spot check'),
            ]}
          >
            {page.items.map((miss) => (
              <tr key={miss.run}>
                <Td className="w-3/5 max-w-0">
                  <Link
                    className="link block truncate font-medium"
                    href={projectHref(project, `${base}/runs/${miss.run}`, { method })}
                  >
                    {miss.runName}
                  </Link>
                  <span className="block truncate text-xs text-muted">{miss.task}</span>
                </Td>
                <Td numeric>{miss.stepCount}</Td>
                <Td numeric>{miss.labelledStep}</Td>
                <Td numeric>{miss.step ?? <span className="text-muted">none</span>}</Td>
                <Td numeric>{miss.confidence !== null && formatPercent(miss.confidence)}</Td>
                <Td numeric className="whitespace-nowrap">
                  {miss.agreed && <SpotCheck project={project} run={miss.run} />}
                </Td>
              </tr>
            ))}
          </Table>
          <div className="border-t p-2 empty:hidden">
            <PageLinks
              cursor={cursor}
              nextCursor={page.nextCursor}
              hrefOf={(to) => href({ cursor: to })}
            />
          </div>
        </Card>
      )}
    </>
  );
}
