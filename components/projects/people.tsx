'use client';

import { useState, type ReactNode } from 'react';
import { ActionButton } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { UnlessArchived } from '@/components/ui/archived';
import { CopyField } from '@/components/ui/copy-field';
import { ConfirmButton, ConfirmDialog, Dialog, DialogButton } from '@/components/ui/dialog';
import { Card, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { hiddenHeading, Table, Td } from '@/components/ui/table';
import type { OutputOf } from '@/lib/core/api/routes';
import type { Role } from '@/lib/core/protocol/permissions';
import { Invitations, RoleBoxes } from './invitations';

interface ResetDialogProps {
  target: { project: string; user: string };
  name: string;
}

function ResetDialog({ target, name }: ResetDialogProps): ReactNode {
  const [url, setUrl] = useState<string>();
  const issue = async (): Promise<void> => {
    const { path } = await api('POST /projects/{project}/members/{user}/reset', target);
    setUrl(location.origin + path);
  };
  return (
    <Dialog
      title={`Reset the password of ${name}`}
      description="The link works once, for a day. Whoever opens it gets the account, so send it to them alone."
    >
      {url ? (
        <CopyField label="Reset link" value={url} />
      ) : (
        <ActionButton variant="primary" refresh={false} run={issue}>
          Create reset link
        </ActionButton>
      )}
    </Dialog>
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
  const remove = (): Promise<boolean> =>
    action.run(() => api('DELETE /projects/{project}/members/{user}', target));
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
          <ConfirmDialog
            title="Give up your lead role?"
            description="You lose this page at once, and only another lead can give the role back."
            onClose={() => setSteppingDown(undefined)}
            verb="Give it up"
            onConfirm={() => setRoles(steppingDown)}
          />
        )}
        <Notice tone="danger" className="mt-2">
          {action.error}
        </Notice>
      </Td>
      <Td numeric className="whitespace-nowrap">
        {!member.isYou && (
          <UnlessArchived>
            <DialogButton
              size="sm"
              variant="ghost"
              dialog={<ResetDialog target={target} name={member.name} />}
            >
              Reset password
            </DialogButton>
          </UnlessArchived>
        )}
        <ConfirmButton
          size="sm"
          variant="ghost"
          question={`Remove ${member.name}?`}
          consequence="They lose access at once, and any run that they hold goes back in the queue. Their reviews and rulings stay."
          onConfirm={remove}
        >
          Remove
        </ConfirmButton>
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
        <Table label="Members" columns={['Name', 'Roles', hiddenHeading('Actions')]}>
          {members.items.map((member) => (
            <MemberRow key={member.id} project={project} member={member} />
          ))}
        </Table>
      </Card>
    </Page>
  );
}
