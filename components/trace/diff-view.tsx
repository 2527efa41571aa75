import { diffLines, diffWordsWithSpace } from 'diff';
import { memo, type ReactNode } from 'react';
import { diffLineKind } from '@/lib/core/reading/forms';
import { stripTerminalCodes } from '@/lib/core/trace/text';
import type { Anchor } from './parts/text-map';

/** Past this many edits the texts are shown whole: the search is quadratic in them. */
const LIMIT = { maxEditLength: 400 };

type Side = 'before' | 'after';
interface Block {
  value: string;
  added: boolean;
  removed: boolean;
}

/** One side of a replaced block, with the words that changed picked out. */
function changedWords(before: string, after: string, side: Side): ReactNode {
  const words = diffWordsWithSpace(before, after, LIMIT);
  const kept = words?.filter((word) => !word.added && !word.removed).map((word) => word.value);
  const text = side === 'before' ? before : after;
  if (!words || 3 * (kept?.join('').trim().length ?? 0) < Math.min(before.length, after.length)) {
    return text;
  }
  return words.map((word, index) => {
    if (word.removed) return side === 'before' && <del key={index}>{word.value}</del>;
    if (word.added) return side === 'after' && <ins key={index}>{word.value}</ins>;
    return word.value;
  });
}

export const DiffView = memo(function DiffView({
  before,
  after,
  anchorOf,
}: {
  before: string;
  after: string;
  /** Ties a stretch of either text to the part that holds it. */
  anchorOf?: (side: Side, from: number, to: number) => Anchor;
}): ReactNode {
  const blocks: Block[] = diffLines(before, after, LIMIT) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  const done = { before: 0, after: 0 };
  return (
    <div className="diff rounded-md border py-1">
      {blocks.map(({ value, added, removed }, index) => {
        const side = removed ? 'before' : 'after';
        const anchor = anchorOf?.(side, done[side], done[side] + value.length);
        if (!added) done.before += value.length;
        if (!removed) done.after += value.length;
        const [previous, next] = [blocks[index - 1], blocks[index + 1]];
        let content: ReactNode = value;
        if (removed && next?.added) content = changedWords(value, next.value, side);
        if (added && previous?.removed) content = changedWords(previous.value, value, side);
        const line = removed ? 'removed' : added ? 'added' : 'same';
        return (
          <div key={index} className="diff-block" data-line={line} {...anchor}>
            {content}
          </div>
        );
      })}
    </div>
  );
});

export function UnifiedDiff({ text }: { text: string }): ReactNode {
  const blocks: { kind: string; text: string }[] = [];
  for (const line of stripTerminalCodes(text).split(/(?<=\n)/)) {
    const [kind, last] = [diffLineKind(line), blocks.at(-1)];
    if (last?.kind === kind) last.text += line;
    else blocks.push({ kind, text: line });
  }
  return (
    <div className="diff">
      {blocks.map((block, index) => (
        <div key={index} data-line={block.kind}>
          {block.text}
        </div>
      ))}
    </div>
  );
}
