import type { ReactNode } from 'react';
import { ChangedStretches } from '@/components/drafts/draft-differences';
import type { Guideline } from '@/lib/core/api/projects';
import { taxonomyText } from '@/lib/core/guidelines/edit-taxonomy';

type Content = Pick<Guideline, 'text' | 'taxonomy'>;

export function Changes({ from, to }: { from: Content; to: Content }): ReactNode {
  const [before, after] = [taxonomyText(from.taxonomy), taxonomyText(to.taxonomy)];
  if (from.text === to.text && before === after) {
    return <p className="text-muted">The text and the classes read the same.</p>;
  }
  return (
    <div className="flex flex-col gap-4">
      <ChangedStretches title="Text" before={from.text} after={to.text} />
      <ChangedStretches title="Classes" before={before} after={after} />
    </div>
  );
}
