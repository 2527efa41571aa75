import { useState, type ReactNode } from 'react';
import { TextButton } from '@/components/ui/button';
import { plural } from '@/lib/core/format';
import { opening } from '@/lib/core/reading/folding';
import { startsAsDiff } from '@/lib/core/reading/forms';
import { findEdit, keyOf, languageOf, openRows, type JsonRow } from '@/lib/core/reading/json-rows';
import { decode } from '@/lib/core/reading/source-map';
import { DiffView, UnifiedDiff } from '../diff-view';
import { Code } from './code';
import { TerminalText } from './terminal';
import { anchor, OWN_WORDS, type Anchor } from './text-map';

const ROWS_AT_ONCE = 200;

interface Source {
  /** The whole part, in which the JSON starts at `offset`. */
  text: string;
  offset: number;
  rows: JsonRow[];
  /** Lines to fill, when the part is folded. */
  lines: number;
}

function inside({ offset }: Source, node: JsonRow['value']): [number, number] {
  return [offset + node.offset + 1, offset + node.offset + node.length - 1];
}

function Value({ row, source }: { row: JsonRow; source: Source }): ReactNode {
  const { value } = row;
  if (value.type !== 'string') {
    const from = source.offset + value.offset;
    return (
      <span
        className={value.children ? 'whitespace-normal' : 'text-actor-6'}
        {...anchor(from, from + value.length)}
      >
        {source.text.slice(from, from + value.length)}
      </span>
    );
  }
  const text = opening(String(value.value), source.lines);
  if (startsAsDiff(text)) {
    return (
      <div className="json-block" {...anchor(...inside(source, value), 'escaped')}>
        <UnifiedDiff text={text} />
      </div>
    );
  }
  const language = languageOf(row, source.rows);
  return (
    <span
      className={text.includes('\n') ? 'json-block' : language ? undefined : 'json-string'}
      {...anchor(...inside(source, value), 'escaped')}
    >
      {language ? <Code text={text} language={language} /> : <TerminalText text={text} />}
    </span>
  );
}

function Edit({ source, ...rows }: { before: JsonRow; after: JsonRow; source: Source }): ReactNode {
  const [before, after] = [rows.before, rows.after].map(({ value }) =>
    decode(source.text, ...inside(source, value), true),
  );
  const anchorOf = (side: 'before' | 'after', from: number, to: number): Anchor => {
    const mapped = side === 'before' ? before : after;
    return anchor(mapped?.starts[from] ?? 0, mapped?.ends[to - 1] ?? 0, 'escaped');
  };
  return (
    <div>
      <span className="text-muted" {...OWN_WORDS}>
        {keyOf(rows.before)} → {keyOf(rows.after)}:
      </span>
      <DiffView before={before?.text ?? ''} after={after?.text ?? ''} anchorOf={anchorOf} />
    </div>
  );
}

/** JSON as a tree that folds. `focus` is an index into the part that must be in view. */
export function JsonView({ focus, ...source }: Source & { focus?: number }): ReactNode {
  const [closed, setClosed] = useState<ReadonlySet<number>>(new Set());
  const [wanted, setWanted] = useState(ROWS_AT_ONCE);
  const focusAt = focus === undefined ? -1 : focus - source.offset;
  const [lastFocus, setLastFocus] = useState(focusAt);
  if (focusAt !== lastFocus) {
    setLastFocus(focusAt);
    if (focusAt >= 0) setClosed(new Set());
  }
  const toggle = (offset: number): void => {
    const next = new Set(closed);
    if (!next.delete(offset)) next.add(offset);
    setClosed(next);
  };

  const rows = openRows(source.rows, closed);
  const toFocus = rows.findLastIndex(({ value }) => value.offset <= focusAt) + 20;
  const shown = rows.slice(0, Math.min(source.lines + 1, Math.max(wanted, toFocus)));
  const edit = findEdit(source.rows);
  return (
    <div className="json">
      {shown.map((row) => {
        const { label, value, depth } = row;
        if (row === edit?.before) return null;
        if (row === edit?.after) return <Edit key={value.offset} {...edit} source={source} />;
        const isArray = value.type === 'array';
        return (
          <div
            key={value.offset}
            style={depth ? { marginLeft: `${2 * Math.min(depth, 12)}ch` } : undefined}
          >
            {typeof label === 'object' && (
              <span className="json-key" {...anchor(...inside(source, label), 'escaped')}>
                {`${keyOf(row)}: `}
              </span>
            )}
            {typeof label === 'number' && (
              <span className="json-key select-none" {...OWN_WORDS}>
                {`${label}: `}
              </span>
            )}
            {row.branch ? (
              <button
                type="button"
                className="json-branch"
                aria-expanded={!closed.has(value.offset)}
                onClick={() => toggle(value.offset)}
                {...OWN_WORDS}
              >
                {plural(value.children?.length ?? 0, isArray ? 'item' : 'field')}
              </button>
            ) : (
              <Value row={row} source={source} />
            )}
          </div>
        );
      })}
      {source.lines === Infinity && shown.length < rows.length && (
        <TextButton
          className="font-sans"
          onClick={() => setWanted(shown.length + ROWS_AT_ONCE)}
          {...OWN_WORDS}
        >
          Show more ({plural(rows.length - shown.length, 'row')} left)
        </TextButton>
      )}
    </div>
  );
}
