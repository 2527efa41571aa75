import { structuredPatch } from 'diff';
import type { ReactNode } from 'react';
import { DiffView } from '../trace/diff-view';

/** Only the changed stretches, each with a few lines around it. */
export function ChangedStretches({
  title,
  before,
  after,
}: Record<'title' | 'before' | 'after', string>): ReactNode {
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
