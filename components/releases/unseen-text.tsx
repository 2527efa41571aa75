'use client';

import { useState, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button, Link } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import { Card, EmptyState, Page } from '@/components/ui/page';
import { Badge, Notice } from '@/components/ui/status';
import type { UnseenText } from '@/lib/core/api/unseen-text';
import { plural } from '@/lib/core/format';
import { describeVerdict } from '@/lib/core/labels/names';

export function UnseenTextNotice({
  project,
  total,
}: {
  project: string;
  total: number;
}): ReactNode {
  if (total === 0) return null;
  return (
    <Notice tone="warn">
      {plural(total, 'label holds', 'labels hold')} an explanation that the form did not show to the
      person who submitted it.{' '}
      <Link href={`/p/${project}/unseen-text`} className="link">
        Check the unseen text
      </Link>
    </Notice>
  );
}

function provenance({ steps, writtenForSteps: theirs }: UnseenText): string {
  if (!theirs) return 'It may have been written for another verdict, or sent by a script.';
  if (theirs.join() === steps.join()) return 'It was adopted from a review with the same answer.';
  const marked = theirs.length ? `step ${theirs.join(' and ')}` : 'no step';
  return `It was adopted from a review that marks ${marked}.`;
}

interface UnseenTextPageProps {
  project: string;
  items: UnseenText[];
  total: number;
}

/** Labels whose explanation was stored without being shown, for a lead to keep or remove. */
export function UnseenTextPage({ project, items, total }: UnseenTextPageProps): ReactNode {
  const action = useAction();
  const [removing, setRemoving] = useState<UnseenText[]>();
  const [outcome, setOutcome] = useState('');
  const resolve = (chosen: UnseenText[], choice: 'remove' | 'keep'): void =>
    void action.run(async () => {
      setRemoving(undefined);
      setOutcome('');
      const labels = chosen.map(({ kind, id }) => ({ kind, id }));
      const { changed } = await api('POST /projects/{project}/unseen-text', {
        project,
        labels,
        choice,
      });
      const did = choice === 'keep' ? 'Kept the text of' : 'Removed the text from';
      setOutcome(
        changed ? `${did} ${plural(changed, 'label')}.` : 'Someone has already dealt with that.',
      );
    });
  const buttons = (chosen: UnseenText[], what: string): ReactNode => (
    <div className="flex shrink-0 gap-2">
      <Button size="sm" disabled={action.busy} onClick={() => resolve(chosen, 'keep')}>
        Keep {what}
      </Button>
      <Button size="sm" variant="danger" disabled={action.busy} onClick={() => setRemoving(chosen)}>
        Remove {what}
      </Button>
    </div>
  );

  return (
    <Page
      width="narrow"
      title="Unseen text"
      description="These labels were stored with an explanation that the form did not show. Keep each one that fits its label, and remove the others. A run that is still being reviewed is listed once it closes."
    >
      <Notice tone="danger">{action.error}</Notice>
      <Notice tone="ok">{outcome}</Notice>
      {total === 0 && (
        <EmptyState
          title="Nothing to check"
          description="No closed run has a label with unseen text."
        />
      )}
      {items.length > 1 && (
        <div className="flex items-center justify-between gap-2 text-muted">
          {total > items.length
            ? `The first ${items.length} of ${total} labels`
            : plural(total, 'label')}
          {buttons(items, `all ${items.length}`)}
        </div>
      )}
      <ul className="flex flex-col gap-3 empty:hidden">
        {items.map((item) => (
          <li key={`${item.kind} ${item.id}`} aria-label={`The ${item.kind} of ${item.runName}`}>
            <Card>
              <div className="flex flex-col gap-2 wrap-anywhere">
                <p className="flex flex-wrap items-center gap-2">
                  <Link href={`/p/${project}/runs/${item.run}`} className="link">
                    {item.runName}
                  </Link>
                  <Badge>{item.kind === 'review' ? 'Review' : 'Ruling'}</Badge>
                  {describeVerdict(item)}
                  {item.inFinalLabel && <Badge tone="warn">In the final label</Badge>}
                </p>
                <blockquote className="border-l-2 pl-3 whitespace-pre-wrap">
                  {item.reason}
                </blockquote>
                <div className="flex items-center justify-between gap-3 text-[13px] text-muted">
                  {provenance(item)}
                  {buttons([item], 'the text')}
                </div>
              </div>
            </Card>
          </li>
        ))}
      </ul>
      {removing && (
        <ConfirmDialog
          title={`Remove the text from ${plural(removing.length, 'label')}?`}
          description="This cannot be undone. Verdicts, steps and classes stay as they are. Releases that are already cut keep the text, so cut a new one afterwards."
          onClose={() => setRemoving(undefined)}
          verb="Remove"
          onConfirm={() => resolve(removing, 'remove')}
        />
      )}
    </Page>
  );
}
