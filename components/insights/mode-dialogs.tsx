'use client';

// The dialogs that edit a failure mode, or make something of it.
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useApi } from '@/components/api/use-api';
import { CopyButton } from '@/components/ui/copy-field';
import { Dialog, DialogActions, DialogButton } from '@/components/ui/dialog';
import { Field, Input, Select, Textarea } from '@/components/ui/form';
import { projectHref, runsHref } from '@/components/ui/links';
import { Notice } from '@/components/ui/status';
import type { ModeDetail, ModeView } from '@/lib/core/api/modes';
import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { modeHref, type Scope } from './mode-parts';

type Opened = Scope & { detail: ModeDetail };
type ModeDialogProps = Opened & { mode: ModeView };

function BriefDialog(props: Scope & { modeId: string }): ReactNode {
  const { project, filter, modeId } = props;
  const input = { project, modeId, ...filter, address: location.origin };
  const { data, error } = useApi('GET /projects/{project}/modes/{modeId}/brief', input);
  return (
    <Dialog
      wide
      title="A brief for whoever fixes the agent"
      description="Paste it into an issue, or give it to a coding agent."
    >
      <Notice tone="danger">{error}</Notice>
      <Textarea
        readOnly
        aria-label="Brief"
        rows={20}
        className="font-mono text-xs"
        placeholder="Loading"
        value={data?.text ?? ''}
      />
      <DialogActions>
        <CopyButton variant="primary" disabled={!data} value={data?.text ?? ''} />
      </DialogActions>
    </Dialog>
  );
}

export function BriefButton(props: Scope & { modeId: string }): ReactNode {
  return <DialogButton dialog={<BriefDialog {...props} />}>Copy as a brief</DialogButton>;
}

const wordsOf = ({ name, description }: ModeView): string =>
  description ? `“${name}: ${description}”` : `“${name}”`;

export function RenameDialog({ project, mode }: ModeDialogProps): ReactNode {
  const target = { project, modeId: mode.id };
  const [seen, setSeen] = useState(wordsOf(mode));
  // Since this page was read, the mode may have been renamed, or merged into one with its own name.
  async function rename(name: string, description: string): Promise<void> {
    const { mode: now } = await api('GET /projects/{project}/modes/{modeId}', target);
    if (now && wordsOf(now) !== seen) {
      setSeen(wordsOf(now));
      throw new Refusal(
        'conflict',
        `This mode was changed elsewhere, and now reads ${wordsOf(now)}. Press Rename again to replace that.`,
      );
    }
    await api('PATCH /projects/{project}/modes/{modeId}', { ...target, name, description });
  }
  return (
    <ActionDialog
      title="Rename this mode"
      verb="Rename"
      run={(field, close) => rename(field('name'), field('description')).then(close)}
    >
      <Field label="Name">
        <Input name="name" required maxLength={200} defaultValue={mode.name} />
      </Field>
      <Field label="Description" hint="Optional. It goes into the brief.">
        <Textarea name="description" maxLength={1000} defaultValue={mode.description ?? ''} />
      </Field>
    </ActionDialog>
  );
}

function ModeOptions({ detail }: Pick<Opened, 'detail'>): ReactNode {
  return detail.others.map(({ id, name, runs }) => (
    <option key={id} value={id}>
      {name} ({plural(runs, 'run')})
    </option>
  ));
}

export function MergeDialog(props: ModeDialogProps): ReactNode {
  const { project, mode, detail } = props;
  const router = useRouter();
  async function merge(into: string): Promise<void> {
    await api('PUT /projects/{project}/modes/{modeId}/merge', { project, modeId: mode.id, into });
    router.push(modeHref(props, into));
  }
  return (
    <ActionDialog
      title="Merge this mode into another"
      description="Its runs, and new runs that show it, then count in the other mode. You can undo this on that mode's page."
      verb="Merge"
      refresh={false}
      run={(field, close) => merge(field('into')).then(close)}
    >
      <Field label="Merge into">
        <Select name="into" required>
          <option value="">Choose a mode</option>
          <ModeOptions detail={detail} />
        </Select>
      </Field>
    </ActionDialog>
  );
}

export function MoveDialog(props: Opened & { runs: string[]; onMoved(): void }): ReactNode {
  const { project, detail, runs, onMoved } = props;
  const [to, setTo] = useState('');
  return (
    <ActionDialog
      title={`Move ${plural(runs.length, 'run')}`}
      verb="Move"
      run={(field) =>
        api('POST /projects/{project}/mode-moves', {
          project,
          runs,
          from: detail.mode?.id,
          ...(to ? { to } : { name: field('name') }),
        }).then(onMoved)
      }
    >
      <Field label="Move to">
        <Select value={to} onValue={setTo}>
          <option value="">A new mode</option>
          <ModeOptions detail={detail} />
        </Select>
      </Field>
      {!to && (
        <Field label="Name of the new mode">
          <Input name="name" required maxLength={200} />
        </Field>
      )}
    </ActionDialog>
  );
}

export function AddRunDialog({ project, outcome, mode }: ModeDialogProps): ReactNode {
  const [q, setSearch] = useState('');
  const input = { project, q: q || undefined, counted: outcome, limit: 30 };
  const { latest, error } = useApi('GET /projects/{project}/runs', input, { delayMs: 200 });
  return (
    <ActionDialog
      title="Add a run to this mode"
      verb="Add"
      error={error}
      run={(field, close) =>
        api('POST /projects/{project}/mode-moves', {
          project,
          runs: [field('run')],
          to: mode.id,
        }).then(close)
      }
    >
      <Field label="Search failed runs" hint="By id, or by words in the task or the steps.">
        <Input value={q} maxLength={200} onValue={setSearch} />
      </Field>
      <Field label="Run" hint={latest?.total === 0 && 'No failed run matches.'}>
        <Select
          name="run"
          required
          options={latest?.items.map(({ id, runName }) => [id, runName])}
        />
      </Field>
    </ActionDialog>
  );
}

export function ConstraintDialog({ project, mode, detail }: ModeDialogProps): ReactNode {
  const router = useRouter();
  const { possible, note } = detail.constraint ?? {};
  if (!possible) return <Dialog title="This mode cannot become a constraint" description={note} />;
  async function draft(): Promise<void> {
    await api('POST /projects/{project}/modes/{modeId}/constraint', { project, modeId: mode.id });
    router.push(projectHref(project, 'manage/constraints'));
  }
  return (
    <ActionDialog
      title="Make a constraint from this mode"
      description="It is added to your draft of the constraints, where you can read it and try it. It is not in force until you save it."
      verb="Open the draft"
      refresh={false}
      run={draft}
    >
      <Notice>{note}</Notice>
    </ActionDialog>
  );
}

export function FilterDialog({ project, mode, ...props }: ModeDialogProps): ReactNode {
  const router = useRouter();
  const filter = { ...props.filter, mode: mode.id, counted: props.outcome };
  async function save(name: string): Promise<void> {
    await api('POST /projects/{project}/filters', { project, name, filter });
    router.push(runsHref(project, filter));
  }
  return (
    <ActionDialog
      title="Save as a filter"
      description="It opens this mode's failed runs, new ones included, in the table of runs."
      verb="Save"
      refresh={false}
      run={(field) => save(field('name'))}
    >
      {/* It starts empty, since the mode's own name can tell a blind reviewer about a run. */}
      <Field label="Name" hint="Everyone who can open the table of runs sees this name.">
        <Input name="name" required />
      </Field>
    </ActionDialog>
  );
}

export function DeleteDialog({ project, filter, mode }: ModeDialogProps): ReactNode {
  const router = useRouter();
  async function remove(): Promise<void> {
    await api('DELETE /projects/{project}/modes/{modeId}', { project, modeId: mode.id });
    router.push(projectHref(project, 'insights', filter));
  }
  return (
    <ActionDialog
      danger
      title="Delete this mode?"
      description="Its name and its choice of runs are lost. The runs themselves stay."
      verb="Delete"
      refresh={false}
      run={remove}
    />
  );
}
