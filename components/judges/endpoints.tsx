'use client';

import type { ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { ConfirmButton, DialogButton } from '@/components/ui/dialog';
import { Checkbox, Field, Input, NumberInput, type FormFields } from '@/components/ui/form';
import { Card } from '@/components/ui/page';
import { Badge, Notice } from '@/components/ui/status';
import type { EndpointView } from '@/lib/core/api/judges';
import { plural } from '@/lib/core/format';

function EndpointDialog({ old }: { old?: EndpointView }): ReactNode {
  const hasKey = old !== undefined && old.keyState !== 'none';
  async function save(field: FormFields, close: () => void): Promise<void> {
    const number = (name: string): number | null => (field(name) ? Number(field(name)) : null);
    const input = {
      name: field('name'),
      url: field('url'),
      key: field('key').trim() || (field('removeKey') ? '' : undefined),
      contextTokens: number('contextTokens'),
      concurrency: number('concurrency'),
    };
    await (old
      ? api('PUT /endpoints/{id}', { id: old.id, ...input })
      : api('POST /endpoints', input));
    close();
  }
  return (
    <ActionDialog
      title={old ? `Edit "${old.name}"` : 'Add an endpoint'}
      description="Any project's lead can send that project's runs to it, at your cost."
      verb="Save endpoint"
      run={save}
    >
      <Field label="Name" hint="This is all that leads see of it.">
        <Input name="name" required maxLength={60} defaultValue={old?.name} />
      </Field>
      <Field label="Address" hint="The base of an OpenAI-compatible API. It usually ends in /v1.">
        <Input name="url" type="url" required autoComplete="off" defaultValue={old?.url} />
      </Field>
      <Field
        label="Key"
        hint={
          hasKey
            ? 'Leave it empty to keep the stored key. A new address needs the key again.'
            : 'Optional. It is stored encrypted, and never shown again.'
        }
      >
        <Input name="key" type="password" autoComplete="new-password" />
      </Field>
      {hasKey && <Checkbox name="removeKey" label="Remove the stored key" />}
      <div className="grid grid-cols-2 gap-4">
        <Field label="Context size, in tokens">
          <NumberInput
            name="contextTokens"
            required={false}
            min={2000}
            placeholder="32000"
            defaultValue={old?.contextTokens ?? ''}
          />
        </Field>
        <Field label="Requests at once">
          <NumberInput
            name="concurrency"
            required={false}
            min={1}
            max={64}
            placeholder="4"
            defaultValue={old?.concurrency ?? ''}
          />
        </Field>
      </div>
    </ActionDialog>
  );
}

interface Props {
  items: EndpointView[];
  hasServerEndpoint: boolean;
}

/** The operator's list of the endpoints that judges can use. */
export function Endpoints({ items, hasServerEndpoint }: Props): ReactNode {
  const action = useAction();
  return (
    <Card
      stack
      title="Model endpoints"
      description="Where judges send runs. Only you, the operator, can name one."
      actions={<DialogButton dialog={<EndpointDialog />}>Add endpoint</DialogButton>}
    >
      <Notice tone="danger">{action.error}</Notice>
      <ul className="divide-y border-t empty:hidden">
        {items.map((item) => (
          <li key={item.id} className="flex flex-col gap-2 py-2 last:pb-0">
            <div className="flex items-center gap-3">
              <div className="min-w-0 flex-1">
                <p className="truncate font-medium">{item.name}</p>
                <p className="truncate text-xs text-muted">{item.url}</p>
              </div>
              {item.keyState === 'stored' && <Badge>Key stored</Badge>}
              <span className="text-muted">{plural(item.judges, 'judge')}</span>
              <DialogButton size="sm" variant="ghost" dialog={<EndpointDialog old={item} />}>
                Edit
              </DialogButton>
              <ConfirmButton
                size="sm"
                variant="ghost"
                question={`Remove the endpoint "${item.name}"?`}
                consequence="Its key is deleted. A judge that uses it cannot start until a lead chooses another endpoint."
                onConfirm={() => action.run(() => api('DELETE /endpoints/{id}', { id: item.id }))}
              >
                Remove
              </ConfirmButton>
            </div>
            <Notice tone="warn">
              {item.keyState === 'unreadable' &&
                'Its key can no longer be decrypted, because the server’s secret has changed, as it does after a restore. Edit the endpoint and enter the key again.'}
            </Notice>
          </li>
        ))}
      </ul>
      {hasServerEndpoint ? (
        <p className="text-muted">
          The FAULTLINE_MODEL_* settings name an endpoint too. Leads see it as “Server settings”.
        </p>
      ) : (
        !items.length && <p className="text-muted">There is none, so no run is sent to a model.</p>
      )}
    </Card>
  );
}
