import { useState, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import { Field, Form, Input, type FormFields } from '@/components/ui/form';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { Policy } from '@/lib/core/protocol/policy';

const PERCENT = { type: 'number', min: 0, max: 100, step: 'any' };
const percent = (share: number): number => Number((share * 100).toFixed(2));

export function Settings({ project, policy }: { project: string; policy: Policy }): ReactNode {
  const action = useAction();
  const [saved, setSaved] = useState(false);
  const save = (field: FormFields): Promise<unknown> =>
    api('PATCH /projects/{project}/policy', {
      project,
      policy: {
        passMark: field('passMark') === '' ? null : Number(field('passMark')) / 100,
        checkShare: Number(field('checkShare')) / 100,
      },
    });
  return (
    <Card title="Settings">
      <Form
        className="flex flex-wrap items-start gap-4"
        onChange={() => setSaved(false)}
        onFields={async (field) => setSaved(await action.run(() => save(field)))}
      >
        <Field
          label="Pass mark, %"
          hint="Of training runs, before the queue opens."
          className="w-64"
        >
          <Input
            {...PERCENT}
            name="passMark"
            placeholder="None"
            defaultValue={policy.passMark === null ? '' : percent(policy.passMark)}
          />
        </Field>
        <Field
          label="Hidden checks, %"
          hint="Of assignments, while checks are left."
          className="w-64"
        >
          <Input
            {...PERCENT}
            name="checkShare"
            required
            defaultValue={percent(policy.checkShare)}
          />
        </Field>
        <div className="mt-6 flex items-center gap-3">
          <Button type="submit" disabled={action.busy}>
            Save
          </Button>
          <span role="status" className="text-ok">
            {saved && 'Saved'}
          </span>
        </div>
        <Notice tone="danger">{action.error}</Notice>
      </Form>
    </Card>
  );
}
