import { Tag, X } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { useApi } from '@/components/api/use-api';
import { UnlessArchived } from '@/components/ui/archived';
import { Link } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import { DialogButton } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/form';
import { runsHref } from '@/components/ui/links';
import { Badge, Notice } from '@/components/ui/status';
import type { RunScope } from '@/lib/core/api/run-table';
import { TAG_LENGTH } from '@/lib/core/api/tags';
import { plural } from '@/lib/core/format';
import type { Report } from './bulk-actions';

interface TagDialogProps {
  target: RunScope & { project: string };
  count: number;
  onDone(report: Report): void;
}

const CHANGES = [
  { value: 'add', label: 'Add' },
  { value: 'remove', label: 'Remove' },
];

function TagDialog({ target, count, onDone }: TagDialogProps) {
  const [change, setChange] = useState('add');
  const list = useId();
  const { data } = useApi('GET /projects/{project}/run-groups', {
    project: target.project,
    by: 'tag',
  });
  const remove = change === 'remove';
  async function send(tag: string): Promise<void> {
    const { changed } = await api('POST /projects/{project}/bulk/tags', { ...target, tag, remove });
    const line = `${plural(changed, 'run')} ${remove ? 'lost' : 'gained'} the tag "${tag.trim()}".`;
    onDone({ lines: [line], changedAny: changed > 0 });
  }
  return (
    <ActionDialog
      title={`Tag: ${target.runs ? '' : 'all '}${plural(count, 'run')}`}
      description="Other people see your tag on a run once they may see its labels."
      verb={remove ? 'Remove tag' : 'Add tag'}
      run={(field, close) => send(field('tag')).then(close)}
    >
      <Field label="Tag">
        <Input required name="tag" list={list} autoComplete="off" maxLength={TAG_LENGTH} />
      </Field>
      <datalist id={list}>
        {data?.groups.map(({ value }) => value && <option key={value} value={value} />)}
      </datalist>
      <Choice label="Add or remove" options={CHANGES} value={change} onChange={setChange} />
    </ActionDialog>
  );
}

export function TagButton(props: TagDialogProps): ReactNode {
  return (
    <DialogButton size="sm" disabled={props.count === 0} dialog={<TagDialog {...props} />}>
      <Tag /> Tag
    </DialogButton>
  );
}

export function TagLink({ project, tag }: { project: string; tag: string }): ReactNode {
  return (
    <Link className="max-w-48 truncate hover:underline" href={runsHref(project, { tag })}>
      {tag}
    </Link>
  );
}

/** One run's tags, on its page. */
export function RunTags({ project, run }: { project: string; run: string }): ReactNode {
  const { data, error, reload } = useApi('GET /projects/{project}/runs/{run}/tags', {
    project,
    run,
  });
  const action = useAction({ refresh: false });
  const target = { project, runs: [run] };
  async function remove(tag: string): Promise<void> {
    await api('POST /projects/{project}/bulk/tags', { ...target, tag, remove: true });
    reload();
  }
  return (
    <div
      role="group"
      aria-label="Tags"
      className="flex flex-wrap items-center gap-1.5 border-t pt-3"
    >
      <UnlessArchived>
        <TagButton target={target} count={1} onDone={reload} />
      </UnlessArchived>
      {data?.tags.map((tag) => (
        <Badge key={tag} tone="accent">
          <TagLink project={project} tag={tag} />
          <UnlessArchived>
            <button
              type="button"
              className="-m-1 p-1.5"
              aria-label={`Remove the tag ${tag}`}
              onClick={() => action.run(() => remove(tag))}
            >
              <X />
            </button>
          </UnlessArchived>
        </Badge>
      ))}
      <Notice tone="danger">{action.error ?? error}</Notice>
    </div>
  );
}
