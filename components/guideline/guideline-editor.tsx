'use client';

import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { apiWithTimeout } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { useApi } from '@/components/api/use-api';
import type { DraftParts } from '@/components/drafts/draft-differences';
import {
  DiscardButton,
  WithProjectDraft,
  type DraftEditor,
} from '@/components/drafts/project-draft';
import { SaveProblems, SaveStatus, SubmitError } from '@/components/drafts/save-status';
import { Markdown } from '@/components/trace/markdown';
import { Button, ButtonLink } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import { Field, Form, Input, Textarea } from '@/components/ui/form';
import { Card, Page } from '@/components/ui/page';
import type { ProjectDraft } from '@/lib/core/api/drafts';
import type { Guideline } from '@/lib/core/api/projects';
import { isRefusal } from '@/lib/core/errors';
import { taxonomyText } from '@/lib/core/guidelines/edit-taxonomy';
import { Changes } from './changes';
import { ClassesEditor } from './classes-editor';

const VIEWS = ['Write', 'Preview', 'Changes'] as const;

type GuidelineDraft = ProjectDraft<'guideline'>;
type Content = Pick<Guideline, 'text' | 'taxonomy'>;

function guidelineParts({ text, taxonomy, note }: GuidelineDraft): DraftParts {
  return { Text: text, Classes: taxonomyText(taxonomy), 'What changed, and why': note };
}

/** The published version that the draft started from, once it has been fetched. */
function useBase(project: string, version: number, newest: GuidelineDraft): Content | undefined {
  const isNewest = version === newest.baseVersion;
  const route = 'GET /projects/{project}/guideline';
  const { data } = useApi(route, { project, version }, { enabled: !isNewest });
  return isNewest ? newest : data?.guideline;
}

function GuidelineForm({
  project,
  editor: { draft, start: newest, edit, sync, updateStart },
}: {
  project: string;
  editor: DraftEditor<GuidelineDraft>;
}): ReactNode {
  const router = useRouter();
  const action = useAction({ refresh: false });
  const [view, setView] = useState<(typeof VIEWS)[number]>('Write');
  const [published, setPublished] = useState(false);
  const { text, taxonomy, note, baseVersion } = draft;
  const base = useBase(project, baseVersion, newest);
  const behind = newest.baseVersion > baseVersion;
  const here = `/p/${project}/guideline`;

  async function publish(): Promise<void> {
    const input = { project, text, note, baseVersion, taxonomy };
    try {
      await sync.submit((version) =>
        apiWithTimeout('POST /projects/{project}/guideline', { ...input, ...version }),
      );
    } catch (error) {
      // Someone published first, so their version is fetched to be shown beside this edit.
      if (isRefusal(error) && error.code === 'conflict') updateStart();
      throw error;
    }
    setPublished(true);
    router.push(here);
  }

  return (
    <Form onFields={() => action.run(publish)}>
      {/* An edit made while publishing would be shown and never stored. */}
      <fieldset disabled={action.busy || published} className="flex min-w-0 flex-col gap-6">
        <Card
          title="Text"
          description="Markdown."
          actions={
            <Choice
              label="View"
              options={VIEWS.map((value) => ({ value, label: value }))}
              value={view}
              onChange={setView}
              className="flex w-64"
            />
          }
        >
          {view === 'Write' && (
            <Textarea
              aria-label="Guideline text"
              rows={20}
              className="w-full font-mono text-xs leading-5"
              value={text}
              onValue={(text) => edit({ text })}
            />
          )}
          {view === 'Preview' && <Markdown text={text} />}
          {view === 'Changes' && <Changes from={base ?? newest} to={{ text, taxonomy }} />}
        </Card>
        <ClassesEditor taxonomy={taxonomy} onChange={(next) => edit({ taxonomy: next })} />
        {behind && (
          <Card
            className="border-warn"
            title={`Version ${newest.baseVersion} was published while you were editing`}
            description="Your edit is still here. Before you publish, carry over what you want to keep of these changes."
            actions={
              <Button onClick={() => edit({ baseVersion: newest.baseVersion })}>
                I have carried them over
              </Button>
            }
          >
            {base && <Changes from={base} to={newest} />}
          </Card>
        )}
        <SaveProblems
          sync={sync}
          draft={draft}
          name="the guideline"
          sent="published"
          parts={guidelineParts}
        />
        <SubmitError sync={sync} error={action.error} />
        <div className="flex items-end gap-2">
          <Field label="What changed, and why" className="flex-1">
            <Input required maxLength={2000} value={note} onValue={(note) => edit({ note })} />
          </Field>
          <DiscardButton draft={draft} start={newest} sync={sync} />
          <ButtonLink href={here}>Close</ButtonLink>
          <Button type="submit" variant="primary" disabled={behind}>
            Publish version {Math.max(baseVersion, newest.baseVersion) + 1}
          </Button>
        </div>
        <div className="-mt-4 flex h-5 justify-end text-xs">
          <SaveStatus sync={sync} />
        </div>
      </fieldset>
    </Form>
  );
}

export function GuidelineEditor({ project }: { project: string }): ReactNode {
  return (
    <Page
      title="Edit the guideline"
      description="Your edit is a draft that only you see, until you publish it as a new version. Annotators are then shown what changed."
    >
      <WithProjectDraft project={project} subject="guideline">
        {(editor) => <GuidelineForm project={project} editor={editor} />}
      </WithProjectDraft>
    </Page>
  );
}
