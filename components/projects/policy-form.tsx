'use client';

import { useState, type ReactNode } from 'react';
import type { Policy } from '@/lib/core/protocol/policy';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { Button } from '../ui/button';
import { Checkbox, Field, Input } from '../ui/field';
import { Form } from '../ui/form';
import { Notice } from '../ui/notice';
import { Card, Page } from '../ui/page';
import { POLICY_SECTIONS, type PolicyField } from './policy-fields';

function Control({
  field,
  policy,
  onChange,
}: {
  field: PolicyField;
  policy: Policy;
  onChange(value: number | boolean): void;
}): ReactNode {
  const { label, hint } = field;
  if (field.kind === 'switch') {
    return (
      <div className="col-span-full">
        <Checkbox
          label={label}
          hint={hint}
          defaultChecked={policy[field.key]}
          onChange={(event) => onChange(event.target.checked)}
        />
      </div>
    );
  }
  const scale = field.kind === 'share' ? 100 : 1;
  const limits =
    field.kind === 'share' ? { min: 0, max: 100, step: 'any' } : { min: field.min, max: field.max };
  return (
    <Field label={label} hint={hint}>
      <Input
        type="number"
        required
        {...limits}
        defaultValue={Number((policy[field.key] * scale).toFixed(4))}
        onChange={(event) => onChange(event.target.valueAsNumber / scale)}
      />
    </Field>
  );
}

export function PolicyForm({ project, policy }: { project: string; policy: Policy }): ReactNode {
  const action = useAction();
  // Only what was touched is sent, so two leads do not undo each other's changes.
  const [changes, setChanges] = useState<Partial<Policy> | null>();
  const save = (): Promise<boolean> =>
    action.run(async () => {
      await api('PATCH /projects/{project}/policy', { project, policy: changes ?? {} });
      setChanges(null);
    });
  return (
    <Page
      title="Policy"
      description="A change applies at once, and never discards a review or a ruling."
    >
      <Form onFields={save}>
        {POLICY_SECTIONS.map(({ title, description, fields }) => (
          <Card key={title} title={title} description={description}>
            <div className="grid gap-x-4 gap-y-3 sm:grid-cols-3">
              {fields.map((field) => (
                <Control
                  key={field.key}
                  field={field}
                  policy={policy}
                  onChange={(value) => setChanges({ ...changes, [field.key]: value })}
                />
              ))}
            </div>
          </Card>
        ))}
        <div className="sticky bottom-0 flex min-h-15 items-center gap-3 border-t bg-canvas">
          <Button type="submit" variant="primary" disabled={action.busy || !changes}>
            Save policy
          </Button>
          <Notice tone="danger">{action.error}</Notice>
          <Notice tone="ok">{changes === null && 'Saved.'}</Notice>
        </div>
      </Form>
    </Page>
  );
}
