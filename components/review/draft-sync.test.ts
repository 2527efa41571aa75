import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { Refusal } from '@/lib/core/errors';
import type { Draft } from '@/lib/core/labels/answer';
import { emptyDraft } from '@/lib/core/labels/edit-draft';
import { createEditor } from '../answer/editor';
import { createDraftSync, type Unsaved } from './draft-sync';

/** A server with the real one's rule for versions, and a browser whose tabs share their storage. */
function world() {
  const server = {
    draft: emptyDraft(),
    version: 0,
    fault: null as null | 'down' | 'reply lost' | 'signed out',
  };
  const storage = new Map<string, Unsaved>();
  const shelf = {
    entries: () => structuredClone([...storage]),
    put: (name: string, value: Unsaved) => void storage.set(name, structuredClone(value)),
    remove: (name: string) => void storage.delete(name),
  };
  async function save(change?: { draft: Draft; baseVersion: number }) {
    if (server.fault === 'down') throw new Refusal('unavailable', 'Down.');
    if (server.fault === 'signed out') throw new Refusal('unauthenticated', 'Sign in.');
    if (change && change.baseVersion !== server.version) {
      throw new Refusal('conflict', 'Changed.', { draft: server.draft, version: server.version });
    }
    if (change) Object.assign(server, { draft: change.draft, version: server.version + 1 });
    if (server.fault) throw new Refusal('unavailable', 'No reply.');
    return { version: server.version, leaseLost: false };
  }
  function openTab() {
    const editor = createEditor({} as never, server.draft);
    const sync = createDraftSync({ editor, shelf, save, version: server.version });
    sync.start();
    return {
      sync,
      text: () => editor.getState().draft.shouldHave,
      type: (shouldHave: string) => editor.getState().set({ shouldHave }),
    };
  }
  return { server, storage, openTab };
}

const wait = () => vi.advanceTimersByTimeAsync(10_000);
/** A closed tab never gets to its pending timers. */
const closeTabs = () => vi.clearAllTimers();

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe('a draft', () => {
  it('counts as saved only once the server has it', async () => {
    const { server, storage, openTab } = world();
    const tab = openTab();
    tab.type('one');
    expect(tab.sync.state.getState().status).toBe('saving');
    await wait();
    expect([tab.sync.state.getState().status, server.draft.shouldHave, storage.size]).toEqual([
      'saved',
      'one',
      0,
    ]);
  });

  it.each([
    ['down', 'failed'],
    ['signed out', 'signed_out'],
    ['reply lost', 'failed'],
  ] as const)('reaches the server after a spell of "%s"', async (fault, status) => {
    const { server, openTab } = world();
    const tab = openTab();
    server.fault = fault;
    tab.type('one');
    await wait();
    expect(tab.sync.state.getState().rival).toBeNull();
    tab.type('two');
    await wait();
    expect(tab.sync.state.getState().status).toBe(status);
    server.fault = null;
    await tab.sync.flush();
    await wait();
    expect(server.draft.shouldHave).toBe('two');
    expect(tab.sync.state.getState()).toMatchObject({ status: 'saved', rival: null });
  });

  it('survives a reload before it was sent', async () => {
    const { server, storage, openTab } = world();
    openTab().type('unsent');
    closeTabs();
    expect(openTab().text()).toBe('unsent');
    await wait();
    expect([server.draft.shouldHave, storage.size]).toEqual(['unsent', 0]);
  });

  it.each([
    ['mine', 'second'],
    ['theirs', 'first'],
  ] as const)('changed in two tabs waits for a choice: %s', async (choice, kept) => {
    const { server, openTab } = world();
    const [first, second] = [openTab(), openTab()];
    first.type('first');
    await wait();
    second.type('second');
    await wait();
    expect([server.draft.shouldHave, second.sync.state.getState().rival?.shouldHave]).toEqual([
      'first',
      'first',
    ]);
    second.sync.resolve(choice);
    await wait();
    expect([server.draft.shouldHave, second.text()]).toEqual([kept, kept]);
  });

  it('left unsent in a closed tab is offered, not dropped, when the server has moved on', async () => {
    const { openTab } = world();
    const [first, second] = [openTab(), openTab()];
    first.type('stranded');
    closeTabs();
    second.type('newer');
    await wait();
    const third = openTab();
    expect([third.text(), third.sync.state.getState().rival?.shouldHave]).toEqual([
      'newer',
      'stranded',
    ]);
  });
});
