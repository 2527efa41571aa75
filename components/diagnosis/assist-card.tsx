import { useState, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import { Field, Form, NumberInput, Select, type FormFields } from '@/components/ui/form';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { Policy } from '@/lib/core/protocol/policy';

export function AssistCard({ project, policy }: { project: string; policy: Policy }): ReactNode {
  const action = useAction();
  const [saved, setSaved] = useState(false);

  async function save(field: FormFields): Promise<void> {
    const assistShare = Number(field('share')) / 100;
    const assistMethod = field('method') === 'constraints' ? 'constraints' : 'lifecycle';
    await api('PATCH /projects/{project}/policy', {
      project,
      policy: { assistShare, assistMethod },
    });
    setSaved(true);
  }

  return (
    <Card
      title="Assisted review"
      description="Shows a method's findings to annotators on a random share of new assignments. Those reviews are marked as assisted and kept out of blind agreement, and the dashboard compares the two arms."
    >
      <Form onFields={(field) => action.run(() => save(field))} onChange={() => setSaved(false)}>
        <div className="flex items-end gap-3">
          <Field label="Share of assignments (%)" className="w-48">
            <NumberInput
              name="share"
              max={100}
              step="any"
              defaultValue={Number((policy.assistShare * 100).toFixed(4))}
            />
          </Field>
          <Field label="Method" className="flex-1">
            <Select name="method" defaultValue={policy.assistMethod}>
              <option value="lifecycle">
                lifecycle: the earliest error that was never repaired
              </option>
              <option value="constraints">
                constraints: the earliest violation of the highest impact
              </option>
            </Select>
          </Field>
          <Button type="submit" disabled={action.busy}>
            Save assistance
          </Button>
        </div>
        <Notice tone="danger">{action.error}</Notice>
        <Notice tone="ok">
          {saved && 'Saved. Assignments already handed out stay as they are.'}
        </Notice>
      </Form>
    </Card>
  );
}
