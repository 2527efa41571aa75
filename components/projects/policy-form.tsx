'use client';

import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import type { DraftParts } from '@/components/drafts/draft-differences';
import {
  DiscardButton,
  WithProjectDraft,
  type DraftEditor,
} from '@/components/drafts/project-draft';
import { SaveProblems, SaveStatus } from '@/components/drafts/save-status';
import { Button } from '@/components/ui/button';
import { useExploratory } from '@/components/ui/exploratory';
import { Checkbox, Field, Form, NumberInput } from '@/components/ui/form';
import { Card, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { ProjectDraft } from '@/lib/core/api/drafts';
import { EXPLORATORY_SETTINGS } from '@/lib/core/protocol/exploratory';
import type { Policy } from '@/lib/core/protocol/policy';
import type { PolicyEffect } from '@/lib/core/protocol/policy-effect';
import {
  POLICY_FIELDS,
  POLICY_SECTIONS,
  policyChange,
  policyDifferences,
  settingText,
  typedValue,
  type PolicyField,
  type Typed,
} from './policy-fields';
import { EffectList, HeldLabels, PolicyReview } from './policy-review';

type PolicyDraft = ProjectDraft<'policy'>;

interface ControlProps {
  field: PolicyField;
  value: Typed;
  onChange(value: Typed): void;
}

function Control({ field, value, onChange }: ControlProps): ReactNode {
  const { label, hint } = field;
  if (field.kind === 'switch') {
    return (
      <div className="col-span-full">
        <Checkbox
          label={label}
          hint={hint}
          checked={value === true}
          onChange={(event) => onChange(event.target.checked)}
        />
      </div>
    );
  }
  const { min, max } = field.kind === 'share' ? { min: 0, max: 100 } : field;
  return (
    <Field label={label} hint={hint}>
      <NumberInput
        min={min}
        max={max}
        step={field.kind === 'share' ? 'any' : 1}
        value={String(value)}
        onValue={onChange}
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

function Settings({
  project,
  policy,
  heldBack,
  editor,
}: PolicyFormProps & { editor: DraftEditor<PolicyDraft> }): ReactNode {
  const { draft, edit, sync } = editor;
  const router = useRouter();
  const action = useAction({ refresh: false });
  const [preview, setPreview] = useState<{ policy: Policy; effect: PolicyEffect }>();
  const [saved, setSaved] = useState<PolicyEffect>();
  // Only what was touched is sent, so two leads do not undo each other's changes.
  const input = { project, policy: policyChange(draft.changes) };
  const exploratory = useExploratory();
  const sections = POLICY_SECTIONS.filter(
    ({ fields }) => !exploratory || fields.every(({ key }) => EXPLORATORY_SETTINGS.includes(key)),
  );
  const touched = Object.keys(draft.changes).length > 0;

  const valueIn = ({ changes }: PolicyDraft, field: PolicyField): Typed =>
    changes[field.key] ?? typedValue(field, policy);
  const parts = (each: PolicyDraft): DraftParts =>
    Object.fromEntries(
      POLICY_FIELDS.map((field) => [field.label, settingText(valueIn(each, field))]),
    );
  const change = (field: PolicyField, value: Typed): void =>
    edit({ changes: { ...draft.changes, [field.key]: value } });

  async function review(): Promise<void> {
    const [current, next] = await Promise.all([
      api('GET /projects/{project}', { project }),
      api('GET /projects/{project}/policy-preview', input),
    ]);
    const elsewhere = policyDifferences(policy, current.policy).map((each) => each.join(' '));
    if (elsewhere.length > 0) {
      router.refresh();
      throw new Error(
        `The policy was changed elsewhere since you opened this page: ${elsewhere.join(', ')}. Your own edits are kept. Check them, then preview again.`,
      );
    }
    setPreview(next);
    setSaved(undefined);
  }
  async function save(holdLabels: boolean): Promise<void> {
    const { effect } = await api('PATCH /projects/{project}/policy', { ...input, holdLabels });
    await editor.clear();
    setSaved(effect);
    setPreview(undefined);
  }
  return (
    <>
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
      <Form onFields={() => action.run(review)}>
        {sections.map(({ title, description, fields }) => (
          <Card key={title} title={title} description={description}>
            <div className="grid gap-x-4 gap-y-3 sm:grid-cols-3">
              {fields.map((field) => (
                <Control
                  key={field.key}
                  field={field}
                  value={valueIn(draft, field)}
                  onChange={(value) => change(field, value)}
                />
              ))}
            </div>
          </Card>
        ))}
        <div className="sticky bottom-0 flex flex-col gap-2 border-t bg-canvas py-3">
          <SaveProblems sync={sync} draft={draft} name="the policy" parts={parts} />
          <Notice tone="danger">{action.error}</Notice>
          <div className="flex items-center gap-3">
            <Button type="submit" variant="primary" disabled={action.busy || !touched}>
              Preview the change
            </Button>
            <DiscardButton {...editor} />
            {touched && <SaveStatus sync={sync} />}
          </div>
        </div>
      </Form>
    </>
  );
}

export function PolicyForm(props: PolicyFormProps): ReactNode {
  return (
    <Page
      title="Policy"
      description="Your edits are a draft until you preview and save them. A change never discards a review or a ruling."
    >
      <WithProjectDraft project={props.project} subject="policy">
        {(editor) => <Settings {...props} editor={editor} />}
      </WithProjectDraft>
    </Page>
  );
}
