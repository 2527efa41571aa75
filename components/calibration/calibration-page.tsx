'use client';

import { useState, type ReactNode } from 'react';
import { useUnblind } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Tick, useSelection, type Selection } from '@/components/runs/selection';
import { UnlessArchived } from '@/components/ui/archived';
import { Button, ButtonLink, Link } from '@/components/ui/button';
import { Form, Input, Select } from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import { ListPages } from '@/components/ui/list-pages';
import { Card, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { numeric, Table, Td } from '@/components/ui/table';
import type { Calibration, CalibrationPurpose, CalibrationRuns } from '@/lib/core/api/calibration';
import { formatCount, plural } from '@/lib/core/format';
import { describeVerdict } from '@/lib/core/labels/names';
import type { Policy } from '@/lib/core/protocol/policy';
import { Results, scoreText } from './results';
import { Settings } from './settings';

function CalibrationRunRows({
  project,
  rows,
  selection,
}: {
  project: string;
  rows: CalibrationRuns['items'];
  selection: Selection;
}): ReactNode {
  return (
    <Table
      label="Runs"
      columns={[
        { children: <Tick selection={selection} /> },
        'Run',
        'Trusted label',
        numeric('Matched'),
      ]}
      bodyClassName="whitespace-nowrap"
    >
      {rows.map((row) => (
        <tr key={row.id} className="has-checked:bg-accent-soft">
          <Td>
            <Tick selection={selection} row={row} />
          </Td>
          <Td className="w-full max-w-0 *:block *:truncate">
            <Link className="link" href={`/p/${project}/runs/${row.id}`}>
              {row.runName}
            </Link>
            <span className="text-xs text-muted">{row.task}</span>
          </Td>
          <Td className="*:block *:max-w-56 *:truncate">
            <span>{row.trusted && describeVerdict(row.trusted)}</span>
            <span className="text-xs text-muted">{row.from}</span>
          </Td>
          <Td numeric>{row.trusted && scoreText(row)}</Td>
        </tr>
      ))}
    </Table>
  );
}

const WORDS = {
  training: {
    tab: 'Training round',
    verb: 'Use for training',
    done: 'added to the training round',
    empty: 'Annotators do training runs first, and see the trusted label after each. Add some.',
  },
  check: {
    tab: 'Hidden checks',
    verb: 'Use as hidden checks',
    done: 'made hidden checks',
    empty: 'Hidden checks look like any other run in the queue, and give no feedback. Add some.',
  },
  corpus: {
    tab: 'Available',
    verb: 'Return to the corpus',
    done: 'returned to the corpus',
    empty: 'No run has a trusted label yet. Rule on a dispute, or import labelled runs.',
  },
};
const PURPOSES = Object.keys(WORDS) as CalibrationPurpose[];

interface Move {
  purpose: CalibrationPurpose;
  runs?: string[];
  count?: number;
}

function AddAtRandom({ busy, onMove }: { busy: boolean; onMove(move: Move): void }): ReactNode {
  return (
    <Form
      className="flex flex-wrap items-center gap-2 border-t px-4 py-3"
      onFields={(field) =>
        onMove({ purpose: field('purpose') as CalibrationPurpose, count: Number(field('count')) })
      }
    >
      Pick
      <Input
        name="count"
        type="number"
        aria-label="Runs to pick"
        className="w-20"
        {...{ required: true, min: 1, max: 1000, defaultValue: 10 }}
      />
      runs with a trusted label at random, for
      <Select name="purpose" aria-label="Purpose">
        <option value="training">the training round</option>
        <option value="check">hidden checks</option>
      </Select>
      <Button type="submit" disabled={busy}>
        Add
      </Button>
    </Form>
  );
}

export function CalibrationPage(props: {
  project: string;
  purpose: CalibrationPurpose;
  calibration: Calibration;
  runs: CalibrationRuns;
  policy: Policy;
}): ReactNode {
  const { project, purpose, calibration, runs } = props;
  const action = useAction();
  const { ask, dialog } = useUnblind();
  const selection = useSelection(runs.items);
  const [message, setMessage] = useState<string>();
  const move = (input: Move): Promise<boolean> =>
    action.run(async () => {
      setMessage(undefined);
      const result = await ask((unblind) =>
        api('POST /projects/{project}/calibration/runs', { project, ...input, unblind }),
      );
      if (!result) return;
      const left = (input.runs?.length ?? 0) - result.changed;
      const why =
        input.purpose === 'corpus'
          ? 'already in the corpus'
          : 'excluded, pinned or without a trusted label';
      const rest = left > 0 ? ` ${plural(left, 'run')} left unchanged: ${why}.` : '';
      setMessage(`${plural(result.changed, 'run')} ${WORDS[input.purpose].done}.${rest}`);
      selection.set([]);
    });

  return (
    <Page
      title="Calibration"
      description="Runs with a trusted label, from a ruling or an import, train annotators and check their work. They are kept out of the agreement figures."
    >
      <Notice tone="ok">{message}</Notice>
      <Notice tone="danger">{action.error}</Notice>
      <Notice>
        {calibration.blindRuns > 0 &&
          `Not listed or counted: ${plural(calibration.blindRuns, 'run')} that you may still review. Picking at random includes them, and asks you first.`}
      </Notice>
      <Card flush>
        <div className="flex flex-wrap items-center justify-between gap-2 border-b px-3 py-2">
          <nav aria-label="Calibration runs" className="flex gap-1">
            {PURPOSES.map((each) => (
              <ButtonLink
                key={each}
                variant={each === purpose ? 'secondary' : 'ghost'}
                aria-current={each === purpose ? 'page' : undefined}
                href={projectHref(project, 'manage/calibration', { purpose: each })}
              >
                {WORDS[each].tab}
                <span className="text-muted">{formatCount(calibration.counts[each])}</span>
              </ButtonLink>
            ))}
          </nav>
          <UnlessArchived>
            <div className="flex gap-1.5">
              {PURPOSES.filter((each) => each !== purpose).map((each) => (
                <Button
                  key={each}
                  size="sm"
                  disabled={action.busy || selection.ids.length === 0}
                  onClick={() => move({ purpose: each, runs: selection.ids })}
                >
                  {WORDS[each].verb}
                </Button>
              ))}
            </div>
          </UnlessArchived>
        </div>
        {runs.items.length === 0 ? (
          <p className="px-4 py-8 text-center text-muted">{WORDS[purpose].empty}</p>
        ) : (
          <CalibrationRunRows project={project} rows={runs.items} selection={selection} />
        )}
        <UnlessArchived>
          <AddAtRandom busy={action.busy} onMove={move} />
        </UnlessArchived>
      </Card>
      <ListPages nextCursor={runs.nextCursor} />
      <Results annotators={calibration.annotators} />
      <Settings project={project} policy={props.policy} />
      {dialog}
    </Page>
  );
}
