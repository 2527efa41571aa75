'use client';

import { useState, type ReactNode } from 'react';
import { goTo } from '@/components/accounts/session';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import { Form, Input } from '@/components/ui/form';
import { Card, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { ProjectView } from '@/lib/core/api/projects';
import { StartDualReview } from './start-dual-review';

export function ProjectSettings({
  project: { slug: project, name, archived, exploratory },
}: {
  project: ProjectView;
}): ReactNode {
  const action = useAction();
  const deletion = useAction({ refresh: false });
  const [typed, setTyped] = useState('');
  const update = (change: { name?: string; archived?: boolean }): Promise<boolean> =>
    action.run(() => api('PATCH /projects/{project}', { project, ...change }));
  const remove = (): Promise<boolean> =>
    deletion.run(() =>
      api('DELETE /projects/{project}', { project, name: typed }).then(() => goTo('/')),
    );
  return (
    <Page title="Project">
      <Notice tone="danger">{action.error ?? deletion.error}</Notice>
      <Card
        title="Name"
        description={`Links, scripts and the command line keep using "${project}".`}
      >
        <Form className="flex max-w-lg gap-2" onFields={(field) => update({ name: field('name') })}>
          <Input
            name="name"
            aria-label="Project name"
            defaultValue={name}
            required
            maxLength={100}
            className="flex-1"
          />
          <Button type="submit" disabled={action.busy}>
            Rename
          </Button>
        </Form>
      </Card>
      {exploratory && <StartDualReview project={project} />}
      <Card
        title="Archive"
        description="An archived project can be read and downloaded, but not changed. It can be restored."
      >
        <Button disabled={action.busy} onClick={() => update({ archived: !archived })}>
          {archived ? 'Restore project' : 'Archive project'}
        </Button>
      </Card>
      <Card
        title="Delete"
        description="Its runs, reviews, rulings, releases and audit log go for good. Only a backup can bring them back."
      >
        <Form className="flex max-w-lg gap-2" onFields={remove} whenArchived>
          <Input
            aria-label="Type the project's name to delete it"
            placeholder={`Type ${name}`}
            value={typed}
            onValue={setTyped}
            className="flex-1"
          />
          <Button type="submit" variant="danger" disabled={typed !== name || deletion.busy}>
            Delete project
          </Button>
        </Form>
      </Card>
    </Page>
  );
}
