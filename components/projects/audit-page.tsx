'use client';

import { useRouter } from 'next/navigation';
import { startTransition, useOptimistic, type ReactNode } from 'react';
import { ButtonLink, Link } from '@/components/ui/button';
import { Checkbox, Select } from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import { ListPages } from '@/components/ui/list-pages';
import { Card, EmptyState, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { Table, Td } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { AuditLog, AuditQuery } from '@/lib/core/api/audit';
import { actionPhrase, AUDIT_ACTIONS, NO_PERSON } from '@/lib/core/audit-log';

const SYSTEM = 'Command line or server';

interface Props {
  project: string;
  query: AuditQuery;
  log: AuditLog;
}

function auditHref(project: string, query: Partial<AuditQuery>): string {
  const routine = query.routine ? 'true' : undefined;
  return projectHref(project, 'manage/audit', { ...query, routine });
}

function Filters({ project, query, log }: Props): ReactNode {
  const router = useRouter();
  const [shown, show] = useOptimistic(query);
  const change = (next: Partial<AuditQuery>): void =>
    startTransition(() => {
      show({ ...shown, ...next });
      router.push(auditHref(project, { ...shown, ...next }));
    });
  const actions = new Set([...AUDIT_ACTIONS, ...log.items.map(({ action }) => action)]);
  return (
    <div className="flex flex-wrap items-center gap-3">
      <Select
        aria-label="Person"
        className="w-52"
        value={shown.person ?? ''}
        onValue={(value) => change({ person: value || undefined })}
        options={[...log.people, { id: NO_PERSON, name: SYSTEM }].map(({ id, name }) => [id, name])}
      >
        <option value="">Anyone</option>
      </Select>
      <Select
        aria-label="Action"
        className="w-64"
        value={shown.action ?? ''}
        onValue={(value) => change({ action: value || undefined })}
        options={[...actions].map((action) => [action, actionPhrase(action)])}
      >
        <option value="">did anything</option>
      </Select>
      <Checkbox
        label="Show draft saves, lease renewals and other routine entries"
        checked={shown.routine}
        onChange={({ target }) => change({ routine: target.checked })}
      />
    </div>
  );
}

function Entries({ project, log }: Props): ReactNode {
  return (
    <Card flush>
      <Table
        label="Audit log"
        columns={[
          'When',
          'Who',
          { children: 'What', className: 'w-full' },
          ...(log.run ? [] : ['Run']),
        ]}
        bodyClassName="align-top"
      >
        {log.items.map(({ id, createdAt, person, words, detail, run }) => (
          <tr key={id}>
            <Td className="text-muted tabular-nums">
              <Time value={createdAt} />
            </Td>
            <Td className="max-w-52 truncate font-medium">{person ?? SYSTEM}</Td>
            <Td>
              {words}
              <span className="block text-xs wrap-anywhere text-muted">{detail}</span>
            </Td>
            {!log.run && (
              <Td className="max-w-48 truncate">
                {run && (
                  <Link className="link" href={auditHref(project, { run: run.id })}>
                    {run.runName}
                  </Link>
                )}
              </Td>
            )}
          </tr>
        ))}
      </Table>
    </Card>
  );
}

export function AuditPage(props: Props): ReactNode {
  const { project, query, log } = props;
  return (
    <Page
      title={log.run ? `Audit log of run ${log.run.runName}` : 'Audit log'}
      description="Who saw and changed what, newest first. Entries cannot be edited or removed."
      actions={
        log.run && (
          <>
            <ButtonLink href={`/p/${project}/runs/${query.run}`}>Open the run</ButtonLink>
            <ButtonLink href={auditHref(project, {})}>Whole project</ButtonLink>
          </>
        )
      }
    >
      <Filters {...props} />
      <Notice>
        {log.blind &&
          `On ${log.run ? 'this run, which' : 'runs that'} you may still review, only your own entries are shown.`}
      </Notice>
      {log.run && log.run.openedBy.length > 0 && (
        <Card
          title="May have seen its labels"
          description="On its page, in a file that holds them, or in a role that they have since lost."
        >
          <ul>
            {log.run.openedBy.map(({ name, createdAt }, at) => (
              <li key={at}>
                <span className="font-medium">{name}</span>, <Time value={createdAt} />
              </li>
            ))}
          </ul>
        </Card>
      )}
      {log.items.length > 0 ? (
        <Entries {...props} />
      ) : (
        <EmptyState title="No entries" description="Try another person or action." />
      )}
      <ListPages nextCursor={log.nextCursor} />
    </Page>
  );
}
