import { answerFieldsSchema, type Draft } from '@/lib/core/labels/answer';
import { valuesOf } from '@/lib/core/labels/field';

const MOST_EDITS = 200;
/** Typing in one field is one edit until it pauses for this long. */
const PAUSE_MS = 1500;

/** The drafts that undo and redo go to, the nearest last. */
export interface History {
  past: Draft[];
  future: Draft[];
  /** The text that the last edit changed, if it changed nothing else. */
  typing?: { path: string; at: number };
}

export const NO_HISTORY: History = { past: [], future: [] };

function typedPath(before: Draft, after: Draft): string | undefined {
  const old = new Map(valuesOf(answerFieldsSchema, before).map(({ path, value }) => [path, value]));
  const changed = valuesOf(answerFieldsSchema, after).filter(
    ({ path, value }) => old.get(path) !== value,
  );
  return changed.length === 1 && changed[0]?.holds === 'prose' ? changed[0].path : undefined;
}

function lengthAt(draft: Draft, path: string): number {
  const found = valuesOf(answerFieldsSchema, draft).find((each) => each.path === path);
  return String(found?.value ?? '').length;
}

export function recordEdit(history: History, before: Draft, after: Draft, at: number): History {
  const { past, typing } = history;
  const path = typedPath(before, after);
  const goesOn =
    path !== undefined &&
    path === typing?.path &&
    at - typing.at < PAUSE_MS &&
    // Typing over a selection is an edit of its own, so that undo brings the selection back.
    lengthAt(after, path) >= lengthAt(before, path) - 1;
  return {
    past: goesOn ? past : [...past, before].slice(-MOST_EDITS),
    future: [],
    typing: path === undefined ? undefined : { path, at },
  };
}

interface Position {
  draft: Draft;
  history: History;
}

export function undone({ draft, history }: Position): Position {
  const last = history.past.at(-1);
  if (!last) return { draft, history };
  return {
    draft: last,
    history: { past: history.past.slice(0, -1), future: [...history.future, draft] },
  };
}

export function redone({ draft, history }: Position): Position {
  const next = history.future.at(-1);
  if (!next) return { draft, history };
  return {
    draft: next,
    history: { past: [...history.past, draft], future: history.future.slice(0, -1) },
  };
}
