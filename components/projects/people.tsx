'use client';

import { useState, type ReactNode } from 'react';
import type { OutputOf } from '@/lib/core/api/routes';
import type { Role } from '@/lib/core/protocol/permissions';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { UnlessArchived } from '../ui/archived';
import { Button } from '../ui/button';
import { CopyField } from '../ui/copy-field';
import { Dialog, DialogActions } from '../ui/dialog';
import { Card, Page } from '../ui/page';
import { Notice } from '../ui/status';
import { Table, Td, Th } from '../ui/table';
import { Invitations, RoleBoxes } from './invitations';

export function ResetLink({
  target,
  name,
}: {
  target: { project: string; user: string };
  name: string;
}): ReactNode {
  const action = useAction({ refresh: false });
  const [shown, show] = useState<{ url?: string }>();
  const issue = (): Promise<boolean> =>
    action.run(async () => {
      const { path } = await api('POST /projects/{project}/members/{user}/reset', target);
      show({ url: location.origin + path });
    });
  return (
    <>
      <Button size="sm" variant="ghost" onClick={() => show({})}>
        Reset password
      </Button>
      {shown && (
        <Dialog
          title={`Reset the password of ${name}`}
          description="The link works once, for a day. Whoever opens it gets the account, so send it to them alone."
          onClose={() => show(undefined)}
        >
          <Notice tone="danger">{action.error}</Notice>
          {shown.url ? (
            <CopyField label="Reset link" value={shown.url} />
          ) : (
            <Button variant="primary" disabled={action.busy} onClick={issue}>
              Create reset link
            </Button>
          )}
        </Dialog>
      )}
    </>
  );
}

type Members = OutputOf<'GET /projects/{project}/members'>;

function MemberRow({
  project,
  member,
}: {
  project: string;
  member: Members['items'][number];
}): ReactNode {
  const action = useAction();
  const [removing, setRemoving] = useState(false);
  const [steppingDown, setSteppingDown] = useState<Role[]>();
  const [chosen, choose] = useState(member.roles);
  const target = { project, user: member.id };
  const setRoles = (roles: Role[]): void => {
    setSteppingDown(undefined);
    choose(roles);
    void action.run(() => api('PUT /projects/{project}/members/{user}', { ...target, roles }));
  };
  const askOrSet = (roles: Role[]): void => {
    const losesLead = member.isYou && member.roles.includes('lead') && !roles.includes('lead');
    if (losesLead) setSteppingDown(roles);
    else setRoles(roles);
  };
  const remove = (): void => {
    setRemoving(false);
    void action.run(() => api('DELETE /projects/{project}/members/{user}', target));
  };
  return (
    <tr>
      <Td className="wrap-anywhere">
        {member.name} {member.isYou && <span className="text-muted">(you)</span>}
        <span className="block text-xs text-muted">{member.email}</span>
      </Td>
      <Td>
        <fieldset disabled={action.busy}>
          <RoleBoxes
            label={`Roles of ${member.name}`}
            roles={action.busy ? chosen : member.roles}
            onChange={askOrSet}
          />
        </fieldset>
        {steppingDown && (
          <Dialog
            title="Give up your lead role?"
            description="You lose this page at once, and only another lead can give the role back."
            onClose={() => setSteppingDown(undefined)}
          >
            <DialogActions>
              <Button onClick={() => setSteppingDown(undefined)}>Cancel</Button>
              <Button variant="danger" onClick={() => setRoles(steppingDown)}>
                Give it up
              </Button>
            </DialogActions>
          </Dialog>
        )}
        <Notice tone="danger" className="mt-2">
          {action.error}
        </Notice>
      </Td>
      <Td numeric className="whitespace-nowrap">
        {!member.isYou && (
          <UnlessArchived>
            <ResetLink target={target} name={member.name} />
          </UnlessArchived>
        )}
        <Button size="sm" variant="ghost" onClick={() => setRemoving(true)}>
          Remove
        </Button>
        {removing && (
          <Dialog
            title={`Remove ${member.name}?`}
            description="They lose access at once, and any run that they hold goes back in the queue. Their reviews and rulings stay."
            onClose={() => setRemoving(false)}
          >
            <DialogActions>
              <Button onClick={() => setRemoving(false)}>Cancel</Button>
              <Button variant="danger" onClick={remove}>
                Remove
              </Button>
            </DialogActions>
          </Dialog>
        )}
      </Td>
    </tr>
  );
}

export function People({ project, members }: { project: string; members: Members }): ReactNode {
  return (
    <Page
      title="People"
      description="Annotators review runs, adjudicators rule on disputes, and leads run the project. One person can hold several roles, and stays blind in all of them."
    >
      <Invitations project={project} invitations={members.invitations} />
      <Card flush title="Members">
        <Table label="Members">
          <thead>
            <tr>
              <Th>Name</Th>
              <Th>Roles</Th>
              <Th>
                <span className="sr-only">Actions</span>
              </Th>
            </tr>
          </thead>
          <tbody>
            {members.items.map((member) => (
              <MemberRow key={member.id} project={project} member={member} />
            ))}
          </tbody>
        </Table>
      </Card>
    </Page>
  );
}
