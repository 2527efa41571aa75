'use client';

import { ArrowLeft } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ActionButton } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { DownloadButton } from '@/components/charts/download';
import { QuietLink } from '@/components/charts/figure';
import { useArchived } from '@/components/ui/archived';
import { Link } from '@/components/ui/button';
import { DialogButton } from '@/components/ui/dialog';
import { projectHref } from '@/components/ui/links';
import { ListPages } from '@/components/ui/list-pages';
import { Card } from '@/components/ui/page';
import { hiddenHeading, numeric, Table, Td } from '@/components/ui/table';
import { NO_MODE, type ModeDetail, type ModeRunView, type ModeView } from '@/lib/core/api/modes';
import { toCsv } from '@/lib/core/csv';
import { formatCount, plural } from '@/lib/core/format';
import { AddRunDialog, BriefButton, ConstraintDialog, DeleteDialog } from './mode-dialogs';
import { FilterDialog, MergeDialog, MoveDialog, RenameDialog } from './mode-dialogs';
import { countedHref, exampleHref, failedRuns, LeftOut } from './mode-parts';
import { ModeSource, ModeSpread, type Scope } from './mode-parts';

type Props = Scope & { detail: ModeDetail; isLead: boolean };

function ModeHeading(props: Props & { mode: ModeView }): ReactNode {
  const { mode, detail, isLead } = props;
  const canEdit = !useArchived();
  const button = (name: string, Opened: typeof RenameDialog, variant?: 'ghost') =>
    canEdit && (
      <DialogButton variant={variant} dialog={<Opened {...props} />}>
        {name}
      </DialogButton>
    );
  return (
    <section className="flex flex-col items-start gap-2 rounded-lg border bg-surface p-6">
      <ModeSource mode={mode} />
      <h2 className="max-w-4xl text-2xl leading-snug font-semibold tracking-tight wrap-anywhere">
        {mode.name}
      </h2>
      {mode.description && <p className="max-w-3xl wrap-anywhere">{mode.description}</p>}
      <p className="max-w-3xl text-muted">
        <QuietLink href={countedHref(props, mode.id)}>{formatCount(mode.runs)}</QuietLink> of{' '}
        <QuietLink href={countedHref(props)}>{failedRuns(detail.coverage)}</QuietLink>.{' '}
        {mode.runs > 0 && <ModeSpread {...props} coverage={detail.coverage} />}
        {mode.method && ` The judge “${mode.method}” proposed it.`}
        {mode.nameHidden &&
          ' Its given name is not shown, since it draws on runs that are hidden from you.'}
      </p>
      <div className="mt-2 flex w-full flex-wrap gap-2">
        {mode.runs > 0 && <BriefButton {...props} modeId={mode.id} />}
        {isLead && button('Make a constraint', ConstraintDialog)}
        {button('Save as a filter', FilterDialog)}
        <span className="flex-1" />
        {!mode.nameHidden && button('Rename', RenameDialog, 'ghost')}
        {detail.others.length > 0 && button('Merge', MergeDialog, 'ghost')}
        {button('Add a run', AddRunDialog, 'ghost')}
        {mode.origin !== 'rules' && !mode.nameHidden && button('Delete', DeleteDialog, 'ghost')}
      </div>
    </section>
  );
}

const CHOSEN_BY: Record<string, string> = { rules: 'Rules', model: 'A model', person: 'A person' };

async function runsCsv({ project, filter, detail }: Props): Promise<string> {
  const input = { project, modeId: detail.mode?.id ?? NO_MODE, ...filter };
  const runs: ModeRunView[] = [];
  for (let cursor: string | null = '0'; cursor;) {
    const page: ModeDetail = await api('GET /projects/{project}/modes/{modeId}', {
      ...input,
      cursor,
    });
    runs.push(...page.items);
    cursor = page.nextCursor;
  }
  const rows = runs.map(({ run, runName, step, how, task }) => [run, runName, step, how, task]);
  return toCsv([['run', 'name', 'step', 'chosen by', 'task'], ...rows]);
}

function ModeRuns(props: Props): ReactNode {
  const { project, detail } = props;
  const { mode, items, total } = detail;
  const canEdit = !useArchived();
  const [ticked, setTicked] = useState<string[]>([]);
  const runs = ticked.filter((id) => items.some(({ run }) => run === id));
  const toggle = (run: string) =>
    setTicked(runs.includes(run) ? runs.filter((id) => id !== run) : [...runs, run]);
  const finish = (): void => setTicked([]);
  const remove = () =>
    api('POST /projects/{project}/mode-moves', { project, runs, from: mode?.id }).then(finish);
  return (
    <>
      <Card
        flush
        title={mode ? plural(total, 'run') : `${plural(total, 'failure')} in no mode`}
        description={
          mode
            ? canEdit && 'Tick runs that do not belong, to split them off or take them out.'
            : 'Read a few, and tick those that fail alike to give them a mode.'
        }
        actions={
          <>
            {runs.length > 0 && (
              <DialogButton
                size="sm"
                dialog={<MoveDialog {...props} runs={runs} onMoved={finish} />}
              >
                Move {plural(runs.length, 'run')}
              </DialogButton>
            )}
            {runs.length > 0 && mode && (
              <ActionButton size="sm" run={remove}>
                Take out
              </ActionButton>
            )}
            <DownloadButton title="Runs of the mode" format="csv" content={() => runsCsv(props)} />
          </>
        }
      >
        <Table
          label="Runs of the mode"
          columns={[
            ...(canEdit ? [hiddenHeading('Choose')] : []),
            'Run',
            'Task',
            ...(mode ? [numeric('Step'), 'Chosen by'] : []),
          ]}
        >
          {items.map((item) => (
            <tr key={item.run}>
              {canEdit && (
                <Td className="w-8">
                  <input
                    type="checkbox"
                    className="block size-4"
                    aria-label={`Choose ${item.runName}`}
                    checked={runs.includes(item.run)}
                    onChange={() => toggle(item.run)}
                  />
                </Td>
              )}
              <Td className="w-72 font-medium wrap-anywhere">
                <QuietLink href={exampleHref(project, item)}>{item.runName}</QuietLink>
              </Td>
              <Td className="text-muted">
                <span className="line-clamp-1 wrap-anywhere">{item.task}</span>
              </Td>
              {mode && (
                <>
                  <Td numeric>
                    {item.step && (
                      <QuietLink href={exampleHref(project, item)}>{item.step}</QuietLink>
                    )}
                  </Td>
                  <Td className="whitespace-nowrap text-muted">{CHOSEN_BY[item.how ?? '']}</Td>
                </>
              )}
            </tr>
          ))}
        </Table>
      </Card>
      <ListPages nextCursor={detail.nextCursor} />
    </>
  );
}

interface EditsProps {
  title: string;
  verb: string;
  edits: { id: string; name: string; href?: string; undo(): Promise<unknown> }[];
}

/** Edits that people have made, each with the button that undoes it. */
function Edits({ title, verb, edits }: EditsProps): ReactNode {
  const canEdit = !useArchived();
  if (!edits.length) return null;
  return (
    <Card stack title={title}>
      {edits.map(({ id, name, href, undo }) => (
        <div key={id} className="flex items-center justify-between gap-3 wrap-anywhere">
          <QuietLink href={href}>{name}</QuietLink>
          {canEdit && (
            <ActionButton size="sm" aria-label={`${verb}: ${name}`} run={undo}>
              {verb}
            </ActionButton>
          )}
        </div>
      ))}
    </Card>
  );
}

/** One failure mode with its runs, or the failures that are in none. */
export function ModePage(props: Props): ReactNode {
  const { project, filter, detail } = props;
  const { mode, parts, removed } = detail;
  return (
    <>
      <Link
        href={projectHref(project, 'insights', filter)}
        className="-mb-2 flex items-center gap-1 self-start text-muted hover:text-ink"
      >
        <ArrowLeft aria-hidden className="size-4" /> All failure modes
      </Link>
      <LeftOut {...props} coverage={detail.coverage} />
      {mode && <ModeHeading {...props} mode={mode} />}
      <Edits
        title="Merged into this mode"
        verb="Undo the merge"
        edits={parts.map((part) => ({
          ...part,
          undo: () =>
            api('PUT /projects/{project}/modes/{modeId}/merge', {
              project,
              modeId: part.id,
              into: null,
            }),
        }))}
      />
      <ModeRuns {...props} />
      <Edits
        title="Taken out of this mode"
        verb="Put back"
        edits={removed.map((item) => ({
          ...{ id: item.run, name: item.runName, href: exampleHref(project, item) },
          undo: () =>
            api('POST /projects/{project}/mode-moves', { project, runs: [item.run], to: mode?.id }),
        }))}
      />
    </>
  );
}
