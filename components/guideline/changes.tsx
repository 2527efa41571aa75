import { structuredPatch } from 'diff';
import type { ReactNode } from 'react';
import type { Guideline } from '@/lib/core/api/projects';
import { taxonomyText } from '@/lib/core/guidelines/edit-taxonomy';
import { DiffView } from '../trace/diff-view';

type Content = Pick<Guideline, 'text' | 'taxonomy'>;

/** Only the changed stretches, each with a few lines around it. */
function Hunks({ title, before, after }: Record<'title' | 'before' | 'after', string>): ReactNode {
  if (before === after) return null;
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: 400 });
  const side = (lines: string[], sign: string): string =>
    lines
      .filter((line) => line[0] === ' ' || line[0] === sign)
      .map((line) => `${line.slice(1)}\n`)
      .join('');
  const hunks = patch?.hunks.map(({ lines }) => ({
    before: side(lines, '-'),
    after: side(lines, '+'),
  }));
  return (
    <div className="flex flex-col gap-2">
      <h3 className="text-xs font-semibold text-muted">{title}</h3>
      {(hunks ?? [{ before, after }]).map((hunk, at) => (
        <DiffView key={at} {...hunk} />
      ))}
    </div>
  );
}

export function Changes({ from, to }: { from: Content; to: Content }): ReactNode {
  const [before, after] = [taxonomyText(from.taxonomy), taxonomyText(to.taxonomy)];
  if (from.text === to.text && before === after) {
    return <p className="text-muted">The text and the classes read the same.</p>;
  }
  return (
    <div className="flex flex-col gap-4">
      <Hunks title="Text" before={from.text} after={to.text} />
      <Hunks title="Classes" before={before} after={after} />
    </div>
  );
}
