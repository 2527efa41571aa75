import { createStore, type StoreApi } from 'zustand';
import type { Sender, StoredDraft, SubmitFields } from '@/lib/core/api/draft-fields';
import { errorMessage, isRefusal, Refusal } from '@/lib/core/errors';
import { sameData } from '@/lib/core/json';
import { newTabName, type BrowserCopies } from './browser-copies';

const QUIET_MS = 500;
const RETRY_MS = 3000;
export const CHOOSE = 'Nothing was sent, because there are two drafts. Choose one, then try again.';
export const UNCONFIRMED = 'It may have been saved. Try again: nothing is stored twice.';

/** Edits that the server has not acknowledged. */
export interface Unsaved<T> {
  draft: T;
  /** The version on which the edits were made. Another tab resumes them only on top of that one. */
  baseVersion: number;
  /** This very draft was submitted, and no reply came. */
  submitted?: boolean;
}

export interface SyncState<T> {
  status: 'idle' | 'saving' | 'saved' | 'failed' | 'signed_out';
  error: string | null;
  /** Another tab's version. Nothing is overwritten until the person has chosen. */
  other: { draft: T; submitted: boolean } | null;
  /** A submission whose reply was lost has turned out to be stored. */
  savedAfterAll: boolean;
}

/** What is being typed in. */
export interface DraftForm<T> {
  read(): T;
  write(draft: T): void;
  /** Calls back after each edit. Returns how to stop. */
  subscribe(onEdit: () => void): () => void;
}

export interface DraftSync<T> {
  state: StoreApi<SyncState<T>>;
  form: DraftForm<T>;
  /** Restores what an earlier tab left unsaved, then saves each edit. Returns how to stop. */
  start(): () => void;
  flush(): Promise<void>;
  choose(keep: 'mine' | 'other'): void;
  /**
   * Submits with the draft's version. Gives null if an earlier try, whose reply was lost, had done
   * it. That ends the draft, unless `next` gives what the form goes on from.
   */
  submit<R>(send: (fields: SubmitFields) => Promise<R>, next?: (reply: R) => T): Promise<R | null>;
  /** Stops saving, and removes this browser's copy of the draft. */
  finish(): void;
}

interface Options<T> {
  form: DraftForm<T>;
  /** The state of the draft with which the form was opened. */
  stored: Omit<StoredDraft<T>, 'draft'>;
  copies: BrowserCopies<Unsaved<T>>;
  save(change: { draft: T; baseVersion: number; sender: Sender }): Promise<{ version: number }>;
  /** What was typed, where a draft also holds something else, such as the revision that it edits. */
  typed?(draft: T): unknown;
  /** Called by a flush that has nothing to save. */
  renew?(sender: Sender): Promise<unknown>;
}

function conflictingDraft<T>(error: unknown): StoredDraft<T> | undefined {
  return isRefusal(error) && error.details?.draft ? (error.details as StoredDraft<T>) : undefined;
}

/** Keeps a draft in this browser at every keystroke, and on the server soon after. */
export function createDraftSync<T>(options: Options<T>): DraftSync<T> {
  const { form, stored, copies, typed = (draft) => draft } = options;
  const sender = { user: stored.user, tab: newTabName() };
  let server: StoredDraft<T> = { ...stored, draft: form.read() };
  const restingStatus = (): 'saved' | 'idle' =>
    server.version > 0 && !server.submitted ? 'saved' : 'idle';
  const state = createStore<SyncState<T>>(() => ({
    status: restingStatus(),
    error: null,
    other: null,
    savedAfterAll: false,
  }));
  /** A write got no reply, so the server may hold something other than `server`. */
  let unsure = false;
  /** What the form held when it was submitted without a reply. */
  let unconfirmed: T | undefined;
  /** The version that the form builds on, while a newer one waits for the person's choice. */
  let overtaken: number | undefined;
  let otherTab: string | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let following = false;
  let finished = false;

  const dirty = (): boolean => unsure || !sameData(form.read(), server.draft);
  const readsSame = (draft: T): boolean => sameData(typed(draft), typed(form.read()));
  const asSubmitted = (): boolean => sameData(unconfirmed, form.read());
  function keepCopy(): void {
    if (finished || !dirty()) return copies.remove(sender.tab);
    const baseVersion = overtaken ?? server.version;
    copies.put(sender.tab, { draft: form.read(), baseVersion, submitted: asSubmitted() });
  }
  function later(ms: number): void {
    clearTimeout(timer);
    if (following && !finished) timer = setTimeout(flush, ms);
  }
  function inTurn<R>(work: () => Promise<R>): Promise<R> {
    clearTimeout(timer);
    const result = queue.then(work);
    queue = result.catch(() => undefined);
    return result;
  }
  function showProgress(): void {
    keepCopy();
    state.setState({ status: dirty() ? 'saving' : restingStatus(), error: null });
  }

  /** A form may normalise the draft that it is given, and that must not count as an edit. */
  function showServerDraft(): void {
    form.write(server.draft);
    server = { ...server, draft: form.read() };
  }

  /** The server holds a version that this tab did not know of. It may be the tab's own. */
  function catchUp(theirs: StoredDraft<T>): 'submitted' | 'go on' | 'choose' {
    const ours = theirs.tab === sender.tab;
    const done = ours && theirs.submitted && asSubmitted();
    const known = server.version;
    [server, unsure, unconfirmed] = [theirs, false, undefined];
    if (done || (!ours && dirty() && readsSame(theirs.draft))) showServerDraft();
    if (ours && theirs.submitted) state.setState({ savedAfterAll: true });
    overtaken = ours || !dirty() ? undefined : known;
    showProgress();
    if (overtaken === undefined) return done ? 'submitted' : 'go on';
    state.setState({ other: theirs });
    return 'choose';
  }

  async function save(): Promise<void> {
    if (finished || state.getState().other) return;
    try {
      if (dirty()) {
        const [draft, baseVersion] = [form.read(), server.version];
        unsure = true;
        const { version } = await options.save({ draft, baseVersion, sender });
        const submitted = server.submitted && version === baseVersion;
        [server, unsure] = [{ ...sender, draft, version, submitted }, false];
        unconfirmed = undefined;
      } else await options.renew?.(sender);
      showProgress();
    } catch (error) {
      const theirs = conflictingDraft<T>(error);
      if (theirs) return catchUp(theirs) === 'choose' ? undefined : save();
      const signedOut = isRefusal(error) && error.code === 'unauthenticated';
      state.setState({ status: signedOut ? 'signed_out' : 'failed', error: errorMessage(error) });
      keepCopy();
      later(RETRY_MS);
    }
  }
  const flush = (): Promise<void> => inTurn(save);

  async function submit<R>(
    send: (fields: SubmitFields) => Promise<R>,
    triesLeft: number,
  ): Promise<R | null> {
    if (state.getState().other) throw new Refusal('conflict', CHOOSE);
    const before = { unsure, unconfirmed };
    // The server accepts one submission for each version, so the first unanswered try is kept.
    [unsure, unconfirmed] = [true, unconfirmed ?? form.read()];
    keepCopy();
    try {
      return await send({ draftVersion: server.version, sender });
    } catch (error) {
      const theirs = conflictingDraft<T>(error);
      if (theirs) return catchUp(theirs) === 'submitted' ? null : submit(send, triesLeft);
      if (!isRefusal(error) || error.code !== 'unavailable') {
        ({ unsure, unconfirmed } = before);
        throw error;
      }
      // A timeout is not retried. The form unlocks, and the next save learns whether it was stored.
      if (triesLeft > 0 && !error.details?.timedOut) return submit(send, triesLeft - 1);
      throw new Refusal('unavailable', `${error.message} ${UNCONFIRMED}`);
    }
  }

  /** Edits made on top of what the server holds are simply resumed; any others need a choice. */
  function recover(): void {
    for (const [tab, copy] of copies.entries()) {
      if (tab === sender.tab) continue;
      const wasStored = tab === server.tab && server.submitted && copy.submitted;
      const follows = copy.baseVersion === server.version || tab === server.tab;
      if (wasStored) state.setState({ savedAfterAll: true });
      else if (follows && !dirty()) form.write(copy.draft);
      if (!wasStored && !readsSame(copy.draft)) {
        otherTab = tab;
        return state.setState({ other: { draft: copy.draft, submitted: false } });
      }
      copies.remove(tab);
    }
  }

  function choose(keep: 'mine' | 'other'): void {
    const { other } = state.getState();
    state.setState({ other: null });
    if (other && keep === 'other') {
      if (otherTab) form.write(other.draft);
      else showServerDraft();
    }
    // What the other tab has typed since its copy was shown has not been chosen against.
    for (const [tab, copy] of copies.entries())
      if (tab === otherTab && sameData(copy.draft, other?.draft)) copies.remove(tab);
    [otherTab, overtaken] = [undefined, undefined];
    keepCopy();
    recover();
    void flush();
  }

  function finish(): void {
    finished = true;
    clearTimeout(timer);
    keepCopy();
  }

  return {
    state,
    form,
    flush,
    finish,
    choose,
    start() {
      following = true;
      const unsubscribe = form.subscribe(() => {
        if (finished) return;
        keepCopy();
        if (!state.getState().error) state.setState({ status: 'saving' });
        later(QUIET_MS);
        // Once the form reads as the other draft does, there is nothing left to choose.
        const { other } = state.getState();
        if (other && readsSame(other.draft)) choose('other');
      });
      recover();
      return () => {
        unsubscribe();
        following = false;
        if (dirty()) void flush();
      };
    },
    submit: (send, next) =>
      inTurn(async () => {
        try {
          const reply = await submit(send, 1);
          if (!next) finish();
          else if (reply !== null) {
            const draft = next(reply);
            catchUp({ ...sender, draft, version: server.version + 1, submitted: true });
          }
          state.setState({ savedAfterAll: false });
          return reply;
        } finally {
          keepCopy();
          if (dirty()) later(QUIET_MS);
        }
      }),
  };
}
