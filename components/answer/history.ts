import type { RulingDraft } from '@/lib/core/api/drafts';
import { answerFieldsSchema, type Draft } from '@/lib/core/labels/answer';
import { valuesOf } from '@/lib/core/labels/field';

const MOST_EDITS = 200;
/** Typing in one field is one edit until it pauses for this long. */
const PAUSE_MS = 1500;

/** What a ruling holds besides its answer. */
export type RulingDetails = Omit<RulingDraft, 'answer'>;

/** Everything that undo puts back. A review leaves the details empty. */
export interface Snapshot {
  draft: Draft;
  details: RulingDetails;
}

/** What undo and redo go to, the nearest last. */
export interface History {
  past: Snapshot[];
  future: Snapshot[];
  /** The text that the last edit changed, if it changed nothing else. */
  typing?: { path: string; at: number };
}

export const NO_HISTORY: History = { past: [], future: [] };

function valuesIn({ draft, details }: Snapshot): { path: string; value: unknown; holds: string }[] {
  return [
    ...valuesOf(answerFieldsSchema, draft),
    ...Object.entries(details).map(([path, value]) => ({
      path,
      value,
      holds: path === 'rationale' ? 'prose' : 'structure',
    })),
  ];
}

function typedPath(before: Snapshot, after: Snapshot): string | undefined {
  const old = new Map(valuesIn(before).map(({ path, value }) => [path, value]));
  const changed = valuesIn(after).filter(({ path, value }) => old.get(path) !== value);
  return changed.length === 1 && changed[0]?.holds === 'prose' ? changed[0].path : undefined;
}

function lengthAt(snapshot: Snapshot, path: string): number {
  return String(valuesIn(snapshot).find((each) => each.path === path)?.value ?? '').length;
}

/** Records a change that is undone by itself, whatever is typed before or after it. */
export function recordStep({ past }: History, { draft, details }: Snapshot): History {
  return { past: [...past, { draft, details }].slice(-MOST_EDITS), future: [] };
}

export function recordEdit(
  history: History,
  before: Snapshot,
  after: Snapshot,
  at: number,
): History {
  const { typing } = history;
  const path = typedPath(before, after);
  const goesOn =
    path !== undefined &&
    path === typing?.path &&
    at - typing.at < PAUSE_MS &&
    // Typing over a selection is an edit of its own, so that undo brings the selection back.
    lengthAt(after, path) >= lengthAt(before, path) - 1;
  return {
    ...(goesOn ? history : recordStep(history, before)),
    typing: path === undefined ? undefined : { path, at },
  };
}

interface Position extends Snapshot {
  history: History;
}

export function undone({ draft, details, history }: Position): Position {
  const last = history.past.at(-1);
  if (!last) return { draft, details, history };
  return {
    ...last,
    history: { past: history.past.slice(0, -1), future: [...history.future, { draft, details }] },
  };
}

export function redone({ draft, details, history }: Position): Position {
  const next = history.future.at(-1);
  if (!next) return { draft, details, history };
  return {
    ...next,
    history: { past: [...history.past, { draft, details }], future: history.future.slice(0, -1) },
  };
}
