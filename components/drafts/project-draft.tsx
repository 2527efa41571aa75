import { useLayoutEffect, type ReactNode } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import { apiWithTimeout } from '@/components/api/client';
import { useLoad } from '@/components/api/use-api';
import { Button } from '@/components/ui/button';
import { ConfirmButton } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/status';
import type { StoredDraft } from '@/lib/core/api/draft-fields';
import type { DraftSubject, ProjectDraft } from '@/lib/core/api/drafts';
import { sameData } from '@/lib/core/json';
import { browserCopies } from './browser-copies';
import { createDraftSync, type DraftSync } from './draft-sync';

type Target<S extends DraftSubject> = { project: string; subject: S };

export interface DraftEditor<T> {
  draft: T;
  /** What is published or saved, from which a new draft starts. */
  start: T;
  edit(fields: Partial<T>): void;
  sync: DraftSync<T>;
  /** Takes the given `start`, or asks the server for it. */
  updateStart(start?: T): void;
  /** Empties the draft once what it held has been carried out. */
  clear(): Promise<void>;
}

interface Opened<T> {
  store: StoreApi<{ draft: T; start: T }>;
  sync: DraftSync<T>;
  updateStart(start?: T): void;
}

async function open<S extends DraftSubject>(target: Target<S>): Promise<Opened<ProjectDraft<S>>> {
  type T = ProjectDraft<S>;
  const load = async (): Promise<StoredDraft<T> & { start: T }> =>
    (await apiWithTimeout('GET /projects/{project}/drafts/{subject}', target)) as StoredDraft<T> & {
      start: T;
    };
  const { draft, start, ...stored } = await load();
  const store = createStore(() => ({ draft, start }));
  const sync = createDraftSync<T>({
    stored,
    form: {
      read: () => store.getState().draft,
      write: (next) => store.setState({ draft: next }),
      subscribe: (onEdit) => store.subscribe((now, old) => now.draft === old.draft || onEdit()),
    },
    typed: (each) => ({ ...each, basedOn: undefined, baseVersion: undefined }),
    copies: browserCopies(`${target.subject}:${target.project}:${stored.user}`),
    save: (change) =>
      apiWithTimeout('PUT /projects/{project}/drafts/{subject}', { ...target, ...change }),
  });
  function updateStart(given?: T): void {
    if (given) return store.setState({ start: given });
    // If this fails the older version stays on screen, and the server still refuses a stale edit.
    load().then(
      (fresh) => store.setState({ start: fresh.start }),
      () => undefined,
    );
  }
  sync.state.subscribe((now, old) => {
    // The other tab has finished with its draft or discarded it, so there is nothing to choose.
    if (now.other && !now.other.submitted && sameData(now.other.draft, store.getState().start))
      return sync.choose('mine');
    if (now.other !== old.other || now.savedAfterAll !== old.savedAfterAll) updateStart();
  });
  return { store, sync, updateStart };
}

function Editing<T>({
  opened: { store, sync, updateStart },
  children,
}: {
  opened: Opened<T>;
  children(editor: DraftEditor<T>): ReactNode;
}): ReactNode {
  useLayoutEffect(() => sync.start(), [sync]);
  const edit = (fields: Partial<T>): void => sync.form.write({ ...sync.form.read(), ...fields });
  function clear(): Promise<void> {
    sync.form.write(store.getState().start);
    return sync.flush();
  }
  return children({ ...useStore(store), edit, sync, updateStart, clear });
}

/**
 * Opens the lead's draft of something and keeps it saved. The browser asks for the draft itself,
 * because Back restores a page as the server first sent it.
 */
export function WithProjectDraft<S extends DraftSubject>({
  project,
  subject,
  children,
}: Target<S> & { children(editor: DraftEditor<ProjectDraft<S>>): ReactNode }): ReactNode {
  const {
    data: opened,
    error,
    reload,
  } = useLoad([project, subject], () => open({ project, subject }));

  if (opened) return <Editing opened={opened}>{children}</Editing>;
  if (!error) return <div aria-busy className="h-32" />;
  return (
    <Notice tone="danger" className="flex items-center justify-between gap-2">
      The editor could not be opened. {error}
      <Button size="sm" onClick={reload}>
        Try again
      </Button>
    </Notice>
  );
}

/** Puts a draft back as it started, after asking. */
export function DiscardButton<T>({
  draft,
  start,
  sync,
}: Pick<DraftEditor<T>, 'draft' | 'start' | 'sync'>): ReactNode {
  if (sameData(draft, start)) return null;
  return (
    <ConfirmButton
      question="Discard your draft?"
      consequence="Your changes are deleted, and the form starts again from what is saved."
      verb="Discard"
      cancel="Keep it"
      onConfirm={() => sync.form.write(start)}
    >
      Discard draft
    </ConfirmButton>
  );
}
