'use client';

import { useState, type ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { UnlessArchived } from '@/components/ui/archived';
import { Button, ButtonLink } from '@/components/ui/button';
import { Checkbox, Field, Input, Textarea, type FormFields } from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import { Card, EmptyState } from '@/components/ui/page';
import { Badge } from '@/components/ui/status';
import { hiddenHeading, numeric, Table, Td } from '@/components/ui/table';
import type { SourceView } from '@/lib/core/api/sources';
import { formatCount } from '@/lib/core/format';

interface EditSourceProps {
  project: string;
  source: SourceView;
  onClose: () => void;
}

function EditSource({ project, source, onClose }: EditSourceProps): ReactNode {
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
    <ActionDialog
      title={source.name}
      description="These terms apply to releases cut from now on."
      onClose={onClose}
      verb="Save"
      run={save}
    >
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
    </ActionDialog>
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
      <Table
        label="Sources"
        columns={[
          'Source and credit',
          'Licence',
          numeric('Runs'),
          'May be reshared',
          'May be trained on',
          hiddenHeading('Edit'),
        ]}
      >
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
      </Table>
      {editing && (
        <EditSource project={project} source={editing} onClose={() => setEditing(undefined)} />
      )}
    </Card>
  );
}
