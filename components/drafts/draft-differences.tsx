import { structuredPatch } from 'diff';
import type { ReactNode } from 'react';
import { DiffView } from '@/components/trace/diff-view';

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

/** A draft as text, under the names that its form gives to its parts. */
export type DraftParts = Record<string, string | undefined>;

const isShort = (text: string): boolean => text.length <= 160 && !text.includes('\n');

function Difference({ name, mine, other }: Record<'name' | 'mine' | 'other', string>): ReactNode {
  if (!isShort(mine) || !isShort(other)) {
    return <ChangedStretches title={`${name} (− other tab, + here)`} before={other} after={mine} />;
  }
  return (
    <div>
      <h3 className="text-xs font-semibold text-muted">{name}</h3>
      <dl className="grid grid-cols-[auto_1fr] gap-x-3">
        <dt className="text-muted">Here</dt>
        <dd>{mine || <i className="text-muted">Empty</i>}</dd>
        <dt className="whitespace-nowrap text-muted">Other tab</dt>
        <dd>{other || <i className="text-muted">Empty</i>}</dd>
      </dl>
    </div>
  );
}

/** The parts in which two drafts differ, and only those. */
export function DraftDifferences({ mine, other }: Record<'mine' | 'other', DraftParts>): ReactNode {
  const rows = Object.keys({ ...mine, ...other })
    .map((name) => ({ name, mine: mine[name] ?? '', other: other[name] ?? '' }))
    .filter((row) => row.mine !== row.other);
  return (
    <div
      role="group"
      aria-label="What differs"
      tabIndex={0}
      className="flex max-h-56 flex-col gap-2 overflow-y-auto rounded bg-surface p-2 text-[13px] text-ink"
    >
      {rows.map((row) => (
        <Difference key={row.name} {...row} />
      ))}
      {rows.length === 0 && 'The two read the same.'}
    </div>
  );
}
