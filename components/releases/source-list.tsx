'use client';

import { useState, type ReactNode } from 'react';
import type { SourceView } from '@/lib/core/api/sources';
import { formatCount } from '@/lib/core/format';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { UnlessArchived } from '../ui/archived';
import { Button, ButtonLink } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Checkbox, Field, Form, Input, Textarea, type FormFields } from '../ui/form';
import { projectHref } from '../ui/links';
import { Card, EmptyState } from '../ui/page';
import { Badge, Notice } from '../ui/status';
import { Table, Td, Th } from '../ui/table';

function EditSource({
  project,
  source,
  onClose,
}: {
  project: string;
  source: SourceView;
  onClose: () => void;
}): ReactNode {
  const action = useAction();
  async function save(field: FormFields): Promise<void> {
    await api('PATCH /projects/{project}/sources/{source}', {
      project,
      source: source.id,
      credit: field('credit'),
      licence: field('licence'),
      mayReshare: field('mayReshare') === 'on',
      mayTrain: field('mayTrain') === 'on',
    });
    onClose();
  }
  return (
    <Dialog
      title={source.name}
      description="These terms apply to releases cut from now on."
      onClose={onClose}
    >
      <Form onFields={(field) => action.run(() => save(field))}>
        <Field label="Credit" hint="Who made it, as the datasheet should say.">
          <Textarea name="credit" rows={2} maxLength={1000} defaultValue={source.credit ?? ''} />
        </Field>
        <Field label="Licence" hint="An SPDX id such as MIT or CC-BY-4.0, or your own words.">
          <Input name="licence" maxLength={300} defaultValue={source.licence ?? ''} />
        </Field>
        <Checkbox
          name="mayReshare"
          label="May be reshared"
          hint="If not, a release holds its labels without its traces."
          defaultChecked={source.mayReshare}
        />
        <Checkbox
          name="mayTrain"
          label="May be trained on"
          hint="If not, it is left out of training data and of trained methods."
          defaultChecked={source.mayTrain}
        />
        <Notice tone="danger">{action.error}</Notice>
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={action.busy}>
            Save
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

const allowed = (yes: boolean): ReactNode => (
  <Badge tone={yes ? 'ok' : 'warn'}>{yes ? 'Yes' : 'No'}</Badge>
);

export function SourceList({
  project,
  sources,
}: {
  project: string;
  sources: SourceView[];
}): ReactNode {
  const [editing, setEditing] = useState<SourceView>();
  if (sources.length === 0) {
    return (
      <EmptyState
        title="No sources yet"
        description="Each data set or harness that you import appears here, with its licence."
        actions={<ButtonLink href={projectHref(project, 'import')}>Import runs</ButtonLink>}
      />
    );
  }
  return (
    <Card
      flush
      title="Sources"
      description="Check each one’s terms before you publish. The datasheet prints them as they stand here."
    >
      <Table label="Sources">
        <thead>
          <tr>
            <Th>Source and credit</Th>
            <Th>Licence</Th>
            <Th numeric>Runs</Th>
            <Th>May be reshared</Th>
            <Th>May be trained on</Th>
            <Th>
              <span className="sr-only">Edit</span>
            </Th>
          </tr>
        </thead>
        <tbody>
          {sources.map((source) => (
            <tr key={source.id}>
              <Td className="wrap-anywhere">
                <p className="font-medium">{source.name}</p>
                <p className="text-xs text-muted">{source.credit}</p>
              </Td>
              <Td className="max-w-64 break-words">
                {source.licence ?? <span className="text-muted">Not stated</span>}
              </Td>
              <Td numeric>{formatCount(source.runs)}</Td>
              <Td>{allowed(source.mayReshare)}</Td>
              <Td>{allowed(source.mayTrain)}</Td>
              <Td numeric>
                <UnlessArchived>
                  <Button
                    size="sm"
                    aria-label={`Edit ${source.name}`}
                    onClick={() => setEditing(source)}
                  >
                    Edit
                  </Button>
                </UnlessArchived>
              </Td>
            </tr>
          ))}
        </tbody>
      </Table>
      {editing && (
        <EditSource project={project} source={editing} onClose={() => setEditing(undefined)} />
      )}
    </Card>
  );
}
