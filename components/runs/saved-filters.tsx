import { Bookmark } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { UnlessArchived } from '@/components/ui/archived';
import { Button, Link } from '@/components/ui/button';
import { ConfirmButton, Dialog, DialogButton, useCloseDialog } from '@/components/ui/dialog';
import { Field, Form, Input } from '@/components/ui/form';
import { runsHref } from '@/components/ui/links';
import { Notice } from '@/components/ui/status';
import type { RunFilter } from '@/lib/core/api/run-table';
import { FILTER_NAME_LENGTH, type SavedFilter } from '@/lib/core/api/saved-filters';

interface Props {
  project: string;
  filter: RunFilter;
  saved: SavedFilter[];
}

function SavedFiltersDialog({ project, filter, saved }: Props) {
  const close = useCloseDialog();
  const action = useAction();
  const [renaming, setRenaming] = useState<string>();
  const [typed, setTyped] = useState('');
  async function save(): Promise<void> {
    await api('POST /projects/{project}/filters', { project, name: typed, filter });
    setTyped('');
  }
  async function rename(id: string, name: string): Promise<void> {
    await api('PATCH /projects/{project}/filters/{id}', { project, id, name });
    setRenaming(undefined);
  }
  const remove = (id: string): Promise<unknown> =>
    action.run(() => api('DELETE /projects/{project}/filters/{id}', { project, id }));

  const row = ({ id, name, filter: own }: SavedFilter): ReactNode =>
    id === renaming ? (
      <Form
        className="flex flex-1 gap-2"
        onFields={(field) => action.run(() => rename(id, field('name')))}
      >
        <Input
          autoFocus
          required
          name="name"
          aria-label="New name"
          className="flex-1"
          maxLength={FILTER_NAME_LENGTH}
          defaultValue={name}
        />
        <Button type="submit">Rename</Button>
      </Form>
    ) : (
      <>
        <Link
          className="link min-w-0 flex-1 truncate"
          href={runsHref(project, own)}
          onClick={close}
        >
          {name}
        </Link>
        <UnlessArchived>
          <Button
            size="sm"
            variant="ghost"
            aria-label={`Rename ${name}`}
            onClick={() => setRenaming(id)}
          >
            Rename
          </Button>
          <ConfirmButton
            size="sm"
            variant="ghost"
            question={`Delete "${name}"?`}
            consequence="The saved filter goes for everyone. No run changes."
            onConfirm={() => remove(id)}
          >
            Delete
          </ConfirmButton>
        </UnlessArchived>
      </>
    );
  return (
    <Dialog title="Saved filters" description="The project's leads and adjudicators share these.">
      {Object.values(filter).some(Boolean) ? (
        <UnlessArchived>
          <Form className="flex items-end gap-2" onFields={() => action.run(save)}>
            <Field label="Save the present filter as" className="flex-1">
              <Input required maxLength={FILTER_NAME_LENGTH} value={typed} onValue={setTyped} />
            </Field>
            <Button type="submit" variant="primary" disabled={action.busy}>
              Save
            </Button>
          </Form>
        </UnlessArchived>
      ) : (
        saved.length === 0 && (
          <p className="text-muted">None yet. Filter the table, then save it here.</p>
        )
      )}
      <Notice tone="danger">{action.error}</Notice>
      {saved.length > 0 && (
        <ul>
          {saved.map((each) => (
            <li key={each.id} className="flex items-center gap-1 border-t py-1.5">
              {row(each)}
            </li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}

export function SavedFilters(props: Props): ReactNode {
  return (
    <DialogButton dialog={<SavedFiltersDialog {...props} />}>
      <Bookmark /> Saved filters{props.saved.length > 0 && ` (${props.saved.length})`}
    </DialogButton>
  );
}
