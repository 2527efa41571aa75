'use client';

import { useState, type ReactNode } from 'react';
import { useUnblind } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { UnlessArchived } from '@/components/ui/archived';
import { Button, ButtonLink } from '@/components/ui/button';
import { Field, Form, Select, type FormFields } from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import { Card, EmptyState } from '@/components/ui/page';
import { Badge, Notice } from '@/components/ui/status';
import { Table, Td } from '@/components/ui/table';
import { plural } from '@/lib/core/format';
import {
  describeSide,
  describeTotals,
  type Comparison,
  type RunChange,
} from '@/lib/core/release/comparison';
import { RunLink } from './run-link';

const ROWS_AT_A_TIME = 200;

const CHANGE_NAMES: Record<RunChange['changes'][number], string> = {
  added: 'Added',
  removed: 'Removed',
  verdict: 'Label',
  steps: 'Label',
  class: 'Label',
  details: 'Label',
  split: 'Split',
  trace: 'Trace',
};

function Side({ items }: { items: string[] }): ReactNode {
  if (items.length === 0) return <span className="text-muted italic">None</span>;
  return items.map((item, at) => (
    <p key={at} className="whitespace-pre-wrap wrap-anywhere not-first:mt-2">
      {item}
    </p>
  ));
}

/** A row for the run as a whole, and one under it for each field that changed. */
function RunRows({ project, change }: { project: string; change: RunChange }): ReactNode {
  const { run, sourceId, runName, changes, before, after, fields } = change;
  const link = (
    <Td rowSpan={fields.length + 1} className="w-1/5">
      <RunLink project={project} run={run} step={(after ?? before)?.steps[0]}>
        {runName ?? sourceId}
      </RunLink>
    </Td>
  );
  const parts = new Set(changes.map((each) => CHANGE_NAMES[each]));
  return (
    <>
      <tr className="align-top">
        {link}
        <Td className="w-1/5 space-x-1">
          {[...parts].map((part) => (
            <Badge key={part} tone={before ? (after ? 'warn' : 'danger') : 'ok'}>
              {part}
            </Badge>
          ))}
        </Td>
        <Td className="w-[30%] text-muted">{describeSide(before)}</Td>
        <Td className="text-muted">{describeSide(after)}</Td>
      </tr>
      {fields.map((field) => (
        <tr key={field.field} className="border-t-0! align-top *:pt-0">
          <Td className="pl-3! font-medium">{field.name}</Td>
          <Td>
            <Side items={field.before} />
          </Td>
          <Td>
            <Side items={field.after} />
          </Td>
        </tr>
      ))}
    </>
  );
}

function Changes({ project, comparison }: { project: string; comparison: Comparison }): ReactNode {
  const { from, to, runs, files } = comparison;
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  return (
    <Card
      flush
      title={`${from} to ${to}`}
      description={`${describeTotals(comparison)} ${plural(files.length, 'file differs', 'files differ')}.`}
    >
      {runs.length > 0 && (
        <Table label="Runs that differ" columns={['Run', 'What changed', `In ${from}`, `In ${to}`]}>
          {runs.slice(0, shown).map((change) => (
            <RunRows key={change.run} project={project} change={change} />
          ))}
        </Table>
      )}
      {runs.length > shown && (
        <div className="border-t p-3">
          <Button onClick={() => setShown(shown + ROWS_AT_A_TIME)}>Show more</Button>
        </div>
      )}
    </Card>
  );
}

/** `names` is newest first. */
export function CompareReleases({
  project,
  names,
}: {
  project: string;
  names: string[];
}): ReactNode {
  const action = useAction({ refresh: false });
  const { ask, dialog } = useUnblind();
  const [comparison, setComparison] = useState<Comparison | null>(null);
  if (names.length < 2) {
    return (
      <EmptyState
        title="Two releases are needed"
        description="Once there are two, this lists the runs that were added or removed and the labels that changed."
        actions={
          <UnlessArchived>
            <ButtonLink href={projectHref(project, 'releases')}>Cut a release</ButtonLink>
          </UnlessArchived>
        }
      />
    );
  }
  async function compare(field: FormFields): Promise<void> {
    const pair = { project, from: field('from'), to: field('to') };
    setComparison(
      await ask((unblind) =>
        api('POST /projects/{project}/release-comparisons', { ...pair, unblind }),
      ),
    );
  }
  const options = names.map((name) => (
    <option key={name} value={name}>
      {name}
    </option>
  ));
  return (
    <>
      <Form
        whenArchived
        className="flex items-end gap-3"
        onFields={(field) => action.run(() => compare(field))}
      >
        <Field label="From" className="w-52">
          <Select name="from" defaultValue={names[1]}>
            {options}
          </Select>
        </Field>
        <Field label="To" className="w-52">
          <Select name="to" defaultValue={names[0]}>
            {options}
          </Select>
        </Field>
        <Button type="submit" variant="primary" disabled={action.busy}>
          Compare
        </Button>
      </Form>
      <Notice tone="danger">{action.error}</Notice>
      {comparison && <Changes project={project} comparison={comparison} />}
      {dialog}
    </>
  );
}
