import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { createStore } from 'zustand';
import { Refusal } from '@/lib/core/errors';
import { createDraftSync } from './draft-sync';

/** A server with the real one's rule for versions, and a browser whose tabs share their storage. */
function world(typed?: (draft: { text: string }) => unknown) {
  const server = {
    ...{ user: 'ann', draft: { text: '' }, version: 0, tab: null, submitted: false },
    fault: null as null | 'down' | 'reply lost' | 'signed out',
  };
  const submissions: string[] = [];
  const storage = new Map();
  const copies = {
    entries: () => structuredClone([...storage]),
    put: (tab: string, value: unknown) => void storage.set(tab, structuredClone(value)),
    remove: (tab: string) => void storage.delete(tab),
  };
  async function write(draft: { text: string }, version = 0, tab = '', submitted = false) {
    if (server.fault === 'down') throw new Refusal('unavailable', 'Down.');
    if (server.fault === 'signed out') throw new Refusal('unauthenticated', 'Sign in.');
    const stale = version !== server.version;
    if (!stale) Object.assign(server, { draft, tab, submitted, version: version + 1 });
    if (!stale && submitted) submissions.push(draft.text);
    if (server.fault) throw new Refusal('unavailable', 'No reply.');
    if (stale) throw new Refusal('conflict', 'Changed.', { ...server });
    return { version: server.version };
  }
  function openTab() {
    const store = createStore(() => server.draft);
    const sync = createDraftSync({
      form: { read: store.getState, write: store.setState, subscribe: store.subscribe },
      stored: { ...server },
      copies,
      typed,
      save: ({ draft, baseVersion, sender }) => write(draft, baseVersion, sender.tab),
    });
    sync.start();
    return {
      sync,
      text: () => store.getState().text,
      type: (text: string) => store.setState({ text }),
      submit: () =>
        sync.submit(({ draftVersion, sender }) =>
          write(store.getState(), draftVersion, sender!.tab, true),
        ),
    };
  }
  return { server, storage, submissions, openTab };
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
    expect([tab.sync.state.getState().status, server.draft.text, storage.size]).toEqual([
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
    expect(tab.sync.state.getState().other).toBeNull();
    tab.type('two');
    await wait();
    expect(tab.sync.state.getState().status).toBe(status);
    server.fault = null;
    await tab.sync.flush();
    await wait();
    expect(server.draft.text).toBe('two');
    expect(tab.sync.state.getState()).toMatchObject({ status: 'saved', other: null });
  });

  it('survives a reload before it was sent', async () => {
    const { server, storage, openTab } = world();
    openTab().type('unsent');
    closeTabs();
    expect(openTab().text()).toBe('unsent');
    await wait();
    expect([server.draft.text, storage.size]).toEqual(['unsent', 0]);
  });

  it.each([
    ['mine', 'second'],
    ['other', 'first'],
  ] as const)('changed in two tabs waits for a choice: %s', async (choice, kept) => {
    const { server, openTab } = world();
    const [first, second] = [openTab(), openTab()];
    first.type('first');
    await wait();
    second.type('second');
    await wait();
    expect([server.draft.text, second.sync.state.getState().other?.draft.text]).toEqual([
      'first',
      'first',
    ]);
    second.sync.choose(choice);
    await wait();
    expect([server.draft.text, second.text()]).toEqual([kept, kept]);
  });

  it('needs no choice when two tabs typed the same, whatever else their drafts hold', async () => {
    const { server, storage, openTab } = world(({ text }) => text);
    const [first, second] = [openTab(), openTab()];
    first.sync.form.write({ text: 'same', basedOn: 2 } as { text: string });
    await wait();
    second.type('same');
    await wait();
    expect([second.sync.state.getState().other, storage.size]).toEqual([null, 0]);
    expect([server.draft, second.sync.form.read()]).toEqual(
      Array(2).fill({ text: 'same', basedOn: 2 }),
    );
  });

  it('left unsent in a closed tab is offered, not dropped, when the server has moved on', async () => {
    const { openTab } = world();
    const [first, second] = [openTab(), openTab()];
    first.type('stranded');
    closeTabs();
    second.type('newer');
    await wait();
    const third = openTab();
    expect([third.text(), third.sync.state.getState().other?.draft.text]).toEqual([
      'newer',
      'stranded',
    ]);
  });
});

describe('a tab that waits for a choice', () => {
  async function conflict(by = 'saving') {
    const made = world();
    const [first, second] = [made.openTab(), made.openTab()];
    first.type('AAA');
    await wait();
    second.type('BBB');
    if (by === 'submitting') await expect(second.submit()).rejects.toThrow(/two drafts/);
    await wait();
    return { ...made, second };
  }

  it.each(['saving', 'submitting', 'typing on'])(
    'has its draft offered to a new tab, and never saved by it, after %s',
    async (by) => {
      const { server, second, openTab } = await conflict(by);
      if (by === 'typing on') second.type('BBB and more');
      const third = openTab();
      await wait();
      expect([server.draft.text, third.text()]).toEqual(['AAA', 'AAA']);
      expect(third.sync.state.getState().other?.draft.text).toBe(second.text());
    },
  );

  it.each([
    ['mine', 'BBB'],
    ['other', 'AAA'],
  ] as const)('keeps the choice "%s" through a reload at once', async (choice, kept) => {
    const { server, second, openTab } = await conflict();
    server.fault = 'down';
    second.sync.choose(choice);
    const reloaded = openTab();
    expect([reloaded.text(), reloaded.sync.state.getState().other]).toEqual([kept, null]);
  });

  it('stops waiting once its text is that of the other draft', async () => {
    const { server, second } = await conflict();
    second.type('AAA');
    expect(second.sync.state.getState().other).toBeNull();
    second.type('AAA and more');
    await wait();
    expect(server.draft.text).toBe('AAA and more');
  });

  it('does not lose what it types after another tab was shown its draft', async () => {
    const { second, openTab } = await conflict();
    const third = openTab();
    second.type('BBB and more');
    third.sync.choose('mine');
    expect(third.sync.state.getState().other?.draft.text).toBe('BBB and more');
    third.sync.choose('mine');
    expect(openTab().sync.state.getState().other).toBeNull();
  });
});

describe('submitting', () => {
  it('waits for a choice when another tab has a newer draft', async () => {
    const { server, submissions, openTab } = world();
    const first = openTab();
    first.type('five');
    await wait();
    openTab().type('nine');
    await wait();
    await expect(first.submit()).rejects.toThrow(/two drafts/);
    expect([server.draft.text, submissions]).toEqual(['nine', []]);
    first.sync.choose('mine');
    await first.submit();
    expect(submissions).toEqual(['five']);
  });

  it('is not held up by a save of its own whose reply was lost', async () => {
    const { server, storage, submissions, openTab } = world();
    const tab = openTab();
    server.fault = 'reply lost';
    tab.type('one');
    await wait();
    server.fault = null;
    tab.type('two');
    await tab.submit();
    expect([submissions, storage.size]).toEqual([['two'], 0]);
  });

  it.each(['waiting', 'trying again', 'reloading'])(
    'with every reply lost is found to be saved, once, by %s',
    async (way) => {
      const { server, storage, submissions, openTab } = world();
      let tab = openTab();
      tab.type('answer');
      server.fault = 'reply lost';
      await expect(tab.submit()).rejects.toThrow(/may have been saved/);
      server.fault = null;
      if (way === 'reloading') {
        closeTabs();
        tab = openTab();
      }
      if (way === 'trying again') expect(await tab.submit()).toBeNull();
      await wait();
      expect(tab.sync.state.getState()).toMatchObject({
        other: null,
        savedAfterAll: way !== 'trying again',
      });
      expect([submissions, server.submitted, storage.size]).toEqual([['answer'], true, 0]);
    },
  );

  it('keeps what was typed after a submission whose reply was lost', async () => {
    const { server, submissions, openTab } = world();
    const tab = openTab();
    tab.type('answer');
    server.fault = 'reply lost';
    await expect(tab.submit()).rejects.toThrow();
    tab.type('second thoughts');
    server.fault = null;
    await wait();
    expect([submissions, server.draft.text]).toEqual([['answer'], 'second thoughts']);
  });

  it('is not called saved when it never arrived', async () => {
    const { server, submissions, openTab } = world();
    const tab = openTab();
    tab.type('answer');
    server.fault = 'down';
    await expect(tab.submit()).rejects.toThrow();
    server.fault = null;
    await wait();
    expect([submissions, tab.sync.state.getState().savedAfterAll]).toEqual([[], false]);
    expect(server.draft.text).toBe('answer');
  });
});
