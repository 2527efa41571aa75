import { createStore, type StoreApi } from 'zustand';
import { errorMessage, isRefusal } from '@/lib/core/errors';
import type { Draft } from '@/lib/core/labels/answer';
import { sameData } from '@/lib/core/same-data';
import type { Editor } from '../answer/editor';
import type { Shelf } from '../answer/local-shelf';

const QUIET_MS = 500;
const RETRY_MS = 3000;

/** Edits that the server has not acknowledged. Each tab keeps its own. */
export interface Unsaved {
  draft: Draft;
  baseVersion: number;
  /** Sent and not acknowledged. The server may hold one of these although its reply was lost. */
  sent: Draft[];
}

export interface SyncState {
  status: 'idle' | 'saving' | 'saved' | 'failed' | 'signed_out';
  error: string | null;
  /** Another tab's version. Nothing is overwritten until the annotator has chosen. */
  rival: Draft | null;
  leaseLost: boolean;
}

export interface DraftSync {
  state: StoreApi<SyncState>;
  /** Takes up what an earlier tab left unsaved and follows the editor. Returns how to stop. */
  start(): () => void;
  /** Saves now. With nothing to save, it renews the lease. */
  flush(): Promise<void>;
  resolve(keep: 'mine' | 'theirs'): void;
  /** The review is submitted, so there is nothing more to keep. */
  finish(): void;
}

interface Options {
  editor: Editor;
  version: number;
  shelf: Shelf<Unsaved>;
  save(change?: {
    draft: Draft;
    baseVersion: number;
  }): Promise<{ version: number; leaseLost: boolean }>;
}

/** Keeps a draft in this browser at every keystroke, and on the server soon after. */
export function createDraftSync({ editor, shelf, save, ...options }: Options): DraftSync {
  const tab = Math.random().toString(36).slice(2);
  const state = createStore<SyncState>(() => ({
    status: options.version > 0 ? 'saved' : 'idle',
    error: null,
    rival: null,
    leaseLost: false,
  }));
  const current = (): Draft => editor.getState().draft;
  let server = { draft: current(), version: options.version };
  let sent: Draft[] = [];
  let rivalTab: string | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let queue = Promise.resolve();
  let phase: 'following' | 'stopped' | 'finished' = 'stopped';

  const dirty = (): boolean => sent.length > 0 || !sameData(current(), server.draft);
  const keep = (): void =>
    dirty()
      ? shelf.put(tab, { draft: current(), baseVersion: server.version, sent })
      : shelf.remove(tab);
  const later = (ms: number): void => {
    clearTimeout(timer);
    if (phase === 'following') timer = setTimeout(flush, ms);
  };

  function conflict(theirs: typeof server): void {
    const ours = sent.some((draft) => sameData(draft, theirs.draft));
    server = theirs;
    sent = [];
    if (!ours) return state.setState({ rival: theirs.draft });
    keep();
    later(0);
  }

  async function send(): Promise<void> {
    if (phase === 'finished' || state.getState().rival) return;
    const draft = dirty() ? current() : undefined;
    if (draft && !sent.includes(draft)) sent = [...sent.slice(-20), draft];
    keep();
    try {
      const { version, leaseLost } = await save(draft && { draft, baseVersion: server.version });
      if (draft) [server, sent] = [{ draft, version }, []];
      const status = dirty() ? 'saving' : server.version > 0 ? 'saved' : 'idle';
      state.setState({ status, error: null, leaseLost });
      if ((phase as string) !== 'finished') keep();
    } catch (error) {
      const code = isRefusal(error) && error.code;
      if (isRefusal(error) && error.details?.draft) return conflict(error.details as typeof server);
      const status = code === 'unauthenticated' ? 'signed_out' : 'failed';
      state.setState({ status, error: errorMessage(error) });
      later(RETRY_MS);
    }
  }

  function flush(): Promise<void> {
    clearTimeout(timer);
    return (queue = queue.then(send));
  }

  /** Edits made on top of what the server holds are simply resumed; any others need a choice. */
  function recover(): void {
    for (const [other, unsaved] of shelf.entries()) {
      if (other === tab) continue;
      const follows =
        unsaved.baseVersion === server.version ||
        unsaved.sent.some((draft) => sameData(draft, server.draft));
      if (follows && !dirty()) editor.setState({ draft: unsaved.draft });
      if (!sameData(unsaved.draft, current())) {
        rivalTab = other;
        return state.setState({ rival: unsaved.draft });
      }
      shelf.remove(other);
    }
  }

  return {
    state,
    flush,
    start() {
      phase = 'following';
      const unsubscribe = editor.subscribe((now, before) => {
        if (now.draft === before.draft || phase === 'finished') return;
        keep();
        if (!state.getState().error) state.setState({ status: 'saving' });
        later(QUIET_MS);
      });
      recover();
      return () => {
        unsubscribe();
        if (phase === 'following') phase = 'stopped';
        if (dirty()) void flush();
      };
    },
    resolve(choice) {
      const { rival } = state.getState();
      state.setState({ rival: null });
      if (rival && choice === 'theirs') editor.setState({ draft: rival });
      if (rivalTab) shelf.remove(rivalTab);
      rivalTab = undefined;
      recover();
      void flush();
    },
    finish() {
      phase = 'finished';
      clearTimeout(timer);
      shelf.remove(tab);
    },
  };
}
