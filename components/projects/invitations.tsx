import { useState, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { UnlessArchived, useArchived } from '@/components/ui/archived';
import { Button } from '@/components/ui/button';
import { CopyField } from '@/components/ui/copy-field';
import { ConfirmButton } from '@/components/ui/dialog';
import { Checkbox, Form, Input } from '@/components/ui/form';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import type { OutputOf } from '@/lib/core/api/routes';
import { ROLES, type Role } from '@/lib/core/protocol/permissions';

interface RoleBoxesProps {
  label: string;
  roles: Role[];
  onChange(roles: Role[]): void;
}

export function RoleBoxes({ label, roles, onChange }: RoleBoxesProps): ReactNode {
  return (
    <div role="group" aria-label={label} className="flex gap-4 capitalize">
      {ROLES.map((role) => (
        <Checkbox
          key={role}
          label={role}
          checked={roles.includes(role)}
          onChange={() =>
            onChange(ROLES.filter((each) => roles.includes(each) !== (each === role)))
          }
        />
      ))}
    </div>
  );
}

export function Invitations({
  project,
  invitations,
}: Pick<OutputOf<'GET /projects/{project}/members'>, 'invitations'> & {
  project: string;
}): ReactNode {
  const action = useAction();
  const archived = useArchived();
  const [roles, setRoles] = useState<Role[]>(['annotator']);
  const [made, setMade] = useState<{ id: string; url: string }>();
  const invite = (email: string): Promise<boolean> =>
    action.run(async () => {
      const input = { project, roles, email: email || undefined };
      const { id, path } = await api('POST /projects/{project}/invitations', input);
      setMade({ id, url: location.origin + path });
    });
  const withdraw = (invitation: string): Promise<boolean> =>
    action.run(async () => {
      await api('DELETE /projects/{project}/invitations/{invitation}', { project, invitation });
      if (made?.id === invitation) setMade(undefined);
    });

  if (archived && invitations.length === 0) return null;
  return (
    <Card
      title="Invite someone"
      description="A link lets one person join. It is shown once, so send it now."
    >
      <div className="flex flex-col gap-4">
        <UnlessArchived>
          <Form
            className="flex flex-wrap items-center gap-4"
            onFields={(field) => invite(field('email'))}
          >
            <Input
              name="email"
              type="email"
              aria-label="E-mail (optional)"
              placeholder="E-mail (optional)"
              className="flex-1"
            />
            <RoleBoxes label="Roles to offer" roles={roles} onChange={setRoles} />
            <Button type="submit" variant="primary" disabled={action.busy}>
              Create link
            </Button>
          </Form>
        </UnlessArchived>
        <Notice tone="danger">{action.error}</Notice>
        {made && <CopyField label="Invitation link" value={made.url} />}
        <ul aria-label="Open invitations" className="divide-y border-t empty:hidden">
          {invitations.map(({ id, email, roles: offered, expiresAt }) => (
            <li key={id} className="flex items-center gap-3 py-2 last:pb-0">
              <span className="truncate">{email ?? 'Anyone with the link'}</span>
              <span className="mr-auto text-muted">
                {offered.join(', ')} · until <Time value={expiresAt} />
              </span>
              <ConfirmButton
                size="sm"
                variant="ghost"
                question="Withdraw this invitation?"
                consequence="Its link stops working for good. You can make a new one."
                onConfirm={() => withdraw(id)}
              >
                Withdraw
              </ConfirmButton>
            </li>
          ))}
        </ul>
      </div>
    </Card>
  );
}
