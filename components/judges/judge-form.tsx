import type { ReactNode } from 'react';
import { useRouter } from 'next/navigation';
import { apiWithTimeout } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { DiscardButton, type DraftEditor } from '@/components/drafts/project-draft';
import { SaveProblems, SaveStatus, SubmitError } from '@/components/drafts/save-status';
import { Button } from '@/components/ui/button';
import { Checkbox, Field, Form, Input, Select, Textarea } from '@/components/ui/form';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { ProjectDraft } from '@/lib/core/api/drafts';
import type { JudgeList, JudgeView } from '@/lib/core/api/judges';
import { isRefusal } from '@/lib/core/errors';

export type JudgeDraft = ProjectDraft<'judge'>;

export function draftOf(judge: JudgeView): JudgeDraft {
  const { version, name, endpoint, model, instructions, withGrading } = judge;
  return { basedOn: version, name, endpoint, model, instructions, withGrading };
}

interface Props extends JudgeList {
  project: string;
  editor: DraftEditor<JudgeDraft>;
}

export function JudgeForm({ project, items, endpoints, editor }: Props): ReactNode {
  const { draft, start, edit, sync } = editor;
  const action = useAction();
  const router = useRouter();
  const saved = draft.basedOn ? items.find(({ name }) => name === draft.name) : undefined;
  const isListed = endpoints.some(({ id }) => id === draft.endpoint);
  // A judge is never moved to another endpoint without someone choosing it.
  const sole = endpoints.length === 1 && !draft.endpoint ? endpoints[0]?.id : undefined;
  const endpoint = isListed ? draft.endpoint : (sole ?? '');

  async function save(): Promise<void> {
    try {
      await sync.submit(
        (version) =>
          apiWithTimeout('POST /projects/{project}/judges', {
            project,
            ...draft,
            endpoint,
            ...version,
          }),
        () => start,
      );
    } catch (error) {
      // Someone saved first, so their judge is fetched to be shown beside this edit.
      if (isRefusal(error) && error.code === 'conflict') router.refresh();
      throw error;
    }
  }

  return (
    <Card title={draft.basedOn ? `Edit "${draft.name}"` : 'Set up a judge'}>
      <Form onFields={() => action.run(save)}>
        <div className="grid gap-4 sm:grid-cols-3">
          <Field label="Name" hint="Its diagnoses go by this name, so it cannot change later.">
            <Input
              required
              maxLength={60}
              disabled={saved !== undefined}
              value={draft.name}
              onValue={(name) => edit({ name })}
            />
          </Field>
          <Field label="Endpoint">
            <Select
              required
              value={endpoint}
              onValue={(endpoint) => edit({ endpoint })}
              options={endpoints.map(({ id, name }) => [id, name])}
            >
              <option value="" disabled>
                Choose one
              </option>
            </Select>
          </Field>
          <Field label="Model" hint="As the endpoint names it.">
            <Input
              required
              maxLength={200}
              value={draft.model}
              onValue={(model) => edit({ model })}
            />
          </Field>
        </div>
        <Field
          label="Own prompt"
          hint="Optional. Every judge also gets the project’s guideline, classes and pinned precedents."
        >
          <Textarea
            rows={5}
            value={draft.instructions}
            onValue={(instructions) => edit({ instructions })}
          />
        </Field>
        <Checkbox
          label="Give it the grading"
          hint="Only on runs whose outcome and reference answer reviewers may see too."
          checked={draft.withGrading}
          onChange={(event) => edit({ withGrading: event.target.checked })}
        />
        {saved && saved.version !== draft.basedOn && !action.busy && (
          <Notice tone="warn" className="flex flex-col items-start gap-2">
            This judge has been changed since you began. It now uses {saved.model}, with{' '}
            {saved.instructions ? 'this prompt:' : 'no prompt of its own.'}
            <p className="whitespace-pre-wrap text-ink empty:hidden">{saved.instructions}</p>
            <Button size="sm" onClick={() => edit({ basedOn: saved.version })}>
              Go on with my edit
            </Button>
          </Notice>
        )}
        <SaveProblems
          sync={sync}
          draft={draft}
          name="a judge"
          sent="saved"
          parts={(each) => ({
            Name: each.name,
            Endpoint: endpoints.find(({ id }) => id === each.endpoint)?.name ?? '',
            Model: each.model,
            'Own prompt': each.instructions,
            Grading: each.withGrading ? 'Given' : 'Not given',
          })}
        />
        <SubmitError sync={sync} error={action.error} />
        <div className="flex items-center gap-2">
          <Button type="submit" variant="primary" disabled={action.busy}>
            Save judge
          </Button>
          <DiscardButton {...editor} />
          <SaveStatus sync={sync} />
        </div>
      </Form>
    </Card>
  );
}
