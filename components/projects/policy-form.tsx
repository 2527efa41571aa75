'use client';

import { useState, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import { Checkbox, Field, Form, NumberInput } from '@/components/ui/form';
import { Card, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { Policy } from '@/lib/core/protocol/policy';
import type { PolicyEffect } from '@/lib/core/protocol/policy-effect';
import { POLICY_SECTIONS, type PolicyField } from './policy-fields';
import { EffectList, HeldLabels, PolicyReview } from './policy-review';

interface ControlProps {
  field: PolicyField;
  policy: Policy;
  onChange(value: number | boolean): void;
}

function Control({ field, policy, onChange }: ControlProps): ReactNode {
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
  const { min, max } = field.kind === 'share' ? { min: 0, max: 100 } : field;
  return (
    <Field label={label} hint={hint}>
      <NumberInput
        min={min}
        max={max}
        step={field.kind === 'share' ? 'any' : 1}
        defaultValue={Number((policy[field.key] * scale).toFixed(4))}
        onChange={(event) => onChange(event.target.valueAsNumber / scale)}
      />
    </Field>
  );
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'center' });
}

interface PolicyFormProps {
  project: string;
  policy: Policy;
  heldBack: number;
}

export function PolicyForm({ project, policy, heldBack }: PolicyFormProps): ReactNode {
  const action = useAction({ refresh: false });
  // Only what was touched is sent, so two leads do not undo each other's changes.
  const [changes, setChanges] = useState<Partial<Policy>>();
  const [preview, setPreview] = useState<{ policy: Policy; effect: PolicyEffect }>();
  const [saved, setSaved] = useState<PolicyEffect>();
  const input = { project, policy: changes ?? {} };
  const review = (): Promise<boolean> =>
    action.run(async () => {
      setPreview(await api('GET /projects/{project}/policy-preview', input));
      setSaved(undefined);
    });
  async function save(holdLabels: boolean): Promise<void> {
    const { effect } = await api('PATCH /projects/{project}/policy', { ...input, holdLabels });
    setSaved(effect);
    setChanges(undefined);
    setPreview(undefined);
  }
  return (
    <Page
      title="Policy"
      description="You see what a change does before you save it. It never discards a review or a ruling."
    >
      {saved && (
        <div role="status" ref={bringIntoView}>
          <Card title="Saved. This is what changed">
            <EffectList effect={saved} saved />
          </Card>
        </div>
      )}
      {heldBack > 0 && <HeldLabels project={project} runs={heldBack} />}
      {preview && (
        <PolicyReview
          before={policy}
          preview={preview}
          onSave={save}
          onClose={() => setPreview(undefined)}
        />
      )}
      <Form onFields={review}>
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
            Preview the change
          </Button>
          <Notice tone="danger">{action.error}</Notice>
        </div>
      </Form>
    </Page>
  );
}
