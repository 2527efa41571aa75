import type { ReactNode } from 'react';
import { UnlessArchived } from '@/components/ui/archived';
import { ButtonLink, Link } from '@/components/ui/button';
import { Card, Page } from '@/components/ui/page';
import { numeric, Table, Td } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { ImportSummary } from '@/lib/core/api/imports';
import { formatCount } from '@/lib/core/format';
import { DropZone } from './drop-zone';
import { ImportStatus, importTitle } from './import-status';

const COUNTS = ['added', 'duplicates', 'labels'] as const;

export function ImportsPage({
  project,
  imports: { items, nextCursor },
}: {
  project: string;
  imports: { items: ImportSummary[]; nextCursor: string | null };
}): ReactNode {
  return (
    <Page
      title="Import"
      description="The format is found from the content, and you see a preview before any run is stored."
    >
      <UnlessArchived>
        <DropZone project={project} />
        <p className="-mt-3 text-xs text-muted">
          On the server itself: <code>faultline import PATH --project {project}</code>
        </p>
      </UnlessArchived>
      {items.length > 0 && (
        <Card
          flush
          title="Past imports"
          actions={
            nextCursor && (
              <ButtonLink size="sm" href={`?cursor=${nextCursor}`}>
                Older
              </ButtonLink>
            )
          }
        >
          <Table
            label="Past imports"
            columns={[
              'Files',
              'Status',
              numeric('New runs'),
              numeric('Duplicates'),
              numeric('Labels'),
              'By',
              'When',
            ]}
          >
            {items.map((item) => (
              <tr key={item.id}>
                <Td className="wrap-anywhere">
                  <Link className="link" href={`/p/${project}/import/${item.id}`}>
                    {importTitle(item)}
                  </Link>
                </Td>
                <Td>
                  <ImportStatus summary={item} />
                </Td>
                {COUNTS.map((count) => (
                  <Td key={count} numeric>
                    {item.report ? formatCount(item.report[count]) : '–'}
                  </Td>
                ))}
                <Td className="whitespace-nowrap text-muted">{item.by ?? 'Command line'}</Td>
                <Td className="text-muted">
                  <Time value={item.createdAt} />
                </Td>
              </tr>
            ))}
          </Table>
        </Card>
      )}
    </Page>
  );
}
