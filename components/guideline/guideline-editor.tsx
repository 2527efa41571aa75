'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useState, type ReactNode } from 'react';
import type { Guideline } from '@/lib/core/api/projects';
import { isRefusal } from '@/lib/core/errors';
import { withClassIds } from '@/lib/core/guidelines/edit-taxonomy';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { Markdown } from '../trace/markdown';
import { Button, ButtonLink } from '../ui/button';
import { Choice } from '../ui/choice';
import { Field, Input, Textarea } from '../ui/field';
import { Form } from '../ui/form';
import { Notice } from '../ui/notice';
import { Card, Page } from '../ui/page';
import { Changes } from './changes';
import { ClassesEditor } from './classes-editor';

const VIEWS = ['Write', 'Preview', 'Changes'] as const;

export function GuidelineEditor({
  project,
  newest,
}: {
  project: string;
  newest: Guideline;
}): ReactNode {
  const router = useRouter();
  const action = useAction({ refresh: false });
  const [base, setBase] = useState(newest);
  const [text, setText] = useState(newest.text);
  const [taxonomy, setTaxonomy] = useState(newest.taxonomy);
  const [view, setView] = useState<(typeof VIEWS)[number]>('Write');
  const here = `/p/${project}/guideline`;

  const edited = text !== base.text || taxonomy !== base.taxonomy;
  useEffect(() => {
    if (!edited) return;
    const warn = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [edited]);

  async function publish(note: string): Promise<void> {
    try {
      await api('POST /projects/{project}/guideline', {
        ...{ project, text, note, baseVersion: base.version },
        taxonomy: { ...taxonomy, classes: withClassIds(taxonomy.classes) },
      });
      router.push(here);
    } catch (error) {
      // Brings in the newer version, to show beside the edit.
      if (isRefusal(error) && error.code === 'conflict') router.refresh();
      throw error;
    }
  }

  return (
    <Page
      title="Edit the guideline"
      description="Your edit becomes a new version. Annotators are shown what changed."
    >
      <Form
        className="flex flex-col gap-6"
        onFields={(field) => action.run(() => publish(field('note')))}
      >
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
              onChange={({ target }) => setText(target.value)}
            />
          )}
          {view === 'Preview' && <Markdown text={text} />}
          {view === 'Changes' && <Changes from={base} to={{ text, taxonomy }} />}
        </Card>
        <ClassesEditor taxonomy={taxonomy} onChange={setTaxonomy} />
        {newest.version > base.version && (
          <Card
            className="border-warn"
            title={`Version ${newest.version} was published while you were editing`}
            description="Your edit is still here. Carry over what you want to keep of these changes."
            actions={<Button onClick={() => setBase(newest)}>I have carried them over</Button>}
          >
            <Changes from={base} to={newest} />
          </Card>
        )}
        <Notice tone="danger">{action.error}</Notice>
        <div className="flex items-end gap-2">
          <Field label="What changed, and why" className="flex-1">
            <Input name="note" required maxLength={2000} />
          </Field>
          <ButtonLink href={here}>Cancel</ButtonLink>
          <Button type="submit" variant="primary" disabled={action.busy}>
            Publish version {base.version + 1}
          </Button>
        </div>
      </Form>
    </Page>
  );
}
