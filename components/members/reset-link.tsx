import { useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { Button } from '../ui/button';
import { CopyField } from '../ui/copy-field';
import { Dialog } from '../ui/dialog';
import { Notice } from '../ui/notice';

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
