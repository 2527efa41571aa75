'use client';

import { useState, type ReactNode } from 'react';
import { useApi } from '@/components/api/use-api';
import { WorkerNotice } from '@/components/api/worker-notice';
import { Button, Link } from '@/components/ui/button';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { numeric, Table, Td } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { LiveRun } from '@/lib/core/api/live';
import type { OutputOf } from '@/lib/core/api/routes';
import { formatCount } from '@/lib/core/format';
import { LiveState, POLLING, ShowWarnings, WarningText } from './live-status';

interface LiveListProps {
  project: string;
  state: LiveRun['state'];
  limit: number;
  initial: OutputOf<'GET /projects/{project}/live-runs'>;
}

const WORDS = {
  open: { title: 'Open runs', empty: 'No run is open. Connect a harness as shown below.' },
  closed: {
    title: 'Closed runs',
    empty: 'A run moves here once it is closed and stored in the project.',
  },
};

function Row({ project, run }: { project: string; run: LiveRun }): ReactNode {
  const href = `/p/${project}/live?run=${encodeURIComponent(run.id)}`;
  return (
    <tr className="align-top">
      <Td className="w-[32%] max-w-0 min-w-40">
        <Link href={href} className="link block truncate">
          {run.id}
        </Link>
        <p className="truncate text-muted">{run.task}</p>
      </Td>
      <Td className="w-36">
        <LiveState run={run} />
      </Td>
      <Td numeric className="w-16">
        {formatCount(run.stepCount)}
      </Td>
      <Td>
        {run.problem ?? <WarningText warning={run.warning} />}
        {run.misreadings.length > 0 && <p className="text-muted">Its steps may be misread.</p>}
      </Td>
      <Td className="w-44 text-muted">
        <Time value={run.heardAt} />
      </Td>
    </tr>
  );
}

export function LiveList({ project, state, limit, initial }: LiveListProps): ReactNode {
  const [cursor, setCursor] = useState<string>();
  const input = { project, state, limit, cursor, catchUp: false };
  const { latest, error, reload } = useApi('GET /projects/{project}/live-runs', input, POLLING);
  const { items, nextCursor } = latest ?? initial;
  const hidden = items.filter((run) => !run.warning).map((run) => run.id);
  const { title, empty } = WORDS[state];
  const actions = (
    <>
      <ShowWarnings project={project} ids={hidden} onShown={reload} />
      {cursor && (
        <Button size="sm" onClick={() => setCursor(undefined)}>
          Newest
        </Button>
      )}
      {nextCursor && (
        <Button size="sm" onClick={() => setCursor(nextCursor)}>
          Older
        </Button>
      )}
    </>
  );
  return (
    <Card title={title} description={items.length ? undefined : empty} actions={actions} flush>
      <Notice tone="warn" className="mx-4 mb-3">
        {error && `${error} Trying again.`}
      </Notice>
      {items.some((run) => run.catchingUp) && <WorkerNotice className="mx-4 mb-3" />}
      {items.length > 0 && (
        <Table label={title} columns={['Run', 'State', numeric('Steps'), 'Warning', 'Last heard']}>
          {items.map((run) => (
            <Row key={run.id} project={project} run={run} />
          ))}
        </Table>
      )}
    </Card>
  );
}
