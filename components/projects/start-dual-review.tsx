'use client';

import { useState, type ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useApi } from '@/components/api/use-api';
import { UnlessArchived } from '@/components/ui/archived';
import { DialogButton } from '@/components/ui/dialog';
import { Checkbox } from '@/components/ui/form';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { numeric, Table, Td } from '@/components/ui/table';
import type { DualReviewEffect } from '@/lib/core/api/dual-review';
import { formatCount, plural } from '@/lib/core/format';

function Effect({ runs, reviewers, openLabelled, members }: DualReviewEffect): ReactNode {
  const blind = members.filter(({ roles, seen }) => roles.includes('annotator') && seen < runs);
  return (
    <>
      <ul className="flex list-disc flex-col gap-1 pl-5">
        <li>
          Whoever may have seen a run’s labels, diagnoses or failure modes is not blind to it, and
          is never given it to review. A look at Insights or a list counts for every run that the
          project then had.
        </li>
        <li>
          Everyone’s role starts to apply. Annotators lose Insights and the runs table, and others
          see a run that is new to them once its reviews are in.
        </li>
        {openLabelled > 0 && (
          <li>
            The open labels on {plural(openLabelled, 'run')} are kept, and never count as reviews. A
            queued run takes its final label from blind reviews instead.
          </li>
        )}
      </ul>
      <div className="rounded-lg border">
        <Table
          label="Who is blind to the failed and unknown runs"
          columns={['Person', 'Roles', numeric('May have seen'), numeric('Blind to')]}
        >
          {members.map(({ name, email, roles, seen }) => (
            <tr key={email}>
              <Td className="wrap-anywhere">{name}</Td>
              <Td className="text-muted">{roles.join(', ')}</Td>
              <Td numeric>{plural(seen, 'run')}</Td>
              <Td numeric>{plural(runs - seen, 'run')}</Td>
            </tr>
          ))}
        </Table>
      </div>
      {runs > 0 && blind.length < reviewers && (
        <Notice tone="warn">
          A run needs {plural(reviewers, 'blind annotator')}, and this project has{' '}
          {blind.length ? formatCount(blind.length) : 'none'}. Invite them after you start, so that
          they see nothing first.
        </Notice>
      )}
    </>
  );
}

function StartDialog({ project }: { project: string }): ReactNode {
  const { data, error } = useApi('GET /projects/{project}/dual-review', { project });
  const [queue, setQueue] = useState(true);
  return (
    <ActionDialog
      wide
      title="Start dual review?"
      description="This cannot be undone: the project can never be exploratory again."
      verb="Start dual review"
      disabled={!data}
      error={error}
      run={async () => {
        await api('POST /projects/{project}/dual-review', { project, queue });
        // A fresh load drops the pages that the browser has kept.
        location.assign(`/p/${project}`);
      }}
    >
      {data && (
        <>
          <Effect {...data} />
          <Checkbox
            label={`Queue the ${plural(data.runs, 'failed or unknown run')} for review`}
            hint="Turn this off to review only sampled batches."
            checked={queue}
            onChange={({ target }) => setQueue(target.checked)}
          />
        </>
      )}
    </ActionDialog>
  );
}

export function StartDualReview({ project }: { project: string }): ReactNode {
  return (
    <UnlessArchived>
      <Card
        title="Dual review"
        description="This project is exploratory: every member sees every label, and none is blind. To build a labelled corpus, have each run reviewed blind and disagreements ruled on."
      >
        <DialogButton dialog={<StartDialog project={project} />}>
          See what would change
        </DialogButton>
      </Card>
    </UnlessArchived>
  );
}
