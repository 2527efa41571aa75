import { setImmediate as turn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { createResultStore } from './result-store';

/** A store whose computations give the version at their start, once the test finishes them. */
function setUp() {
  const store = createResultStore(10_000);
  const state = { version: 'a' };
  const started: ((failure?: Error) => void)[] = [];
  const compute = () =>
    new Promise((resolve, reject) => {
      const { version } = state;
      started.push((failure) => (failure ? reject(failure) : resolve(version)));
    });
  const ask = () => store({ key: 'key', readVersion: async () => state.version, compute });
  async function finish(at: number, failure?: Error) {
    await turn();
    started[at]!(failure);
  }
  return { state, started, ask, finish };
}

it('shares a computation under way, and then its result', async () => {
  const { started, ask, finish } = setUp();
  const asked = [ask(), ask(), ask()];
  await finish(0);
  expect([...(await Promise.all(asked)), await ask()]).toEqual(['a', 'a', 'a', 'a']);
  expect(started).toHaveLength(1);
});

it('gives all who ask after a change one later computation', async () => {
  const { state, started, ask, finish } = setUp();
  const asked = [];
  for (const version of ['a', 'b', 'c', 'd']) {
    state.version = version;
    asked.push(ask());
    await turn();
  }
  expect(started).toHaveLength(1);
  await finish(0);
  await finish(1);
  expect(await Promise.all(asked)).toEqual(['a', 'd', 'd', 'd']);
  expect(started).toHaveLength(2);
});

it('keeps neither a failure nor a result whose inputs changed meanwhile', async () => {
  const { state, started, ask, finish } = setUp();
  const failed = expect(ask()).rejects.toThrow('Stopped');
  await finish(0, new Error('Stopped'));
  await failed;

  const mixed = ask();
  await turn();
  state.version = 'b';
  await finish(1);
  await mixed;
  state.version = 'a';
  void ask();
  await turn();
  expect(started).toHaveLength(3);
});

it('drops the results used longest ago, and keeps none larger than itself', async () => {
  const store = createResultStore(2500);
  let computed = '';
  for (const key of 'abacabXX') {
    const compute = async () => {
      computed += key;
      return key.repeat(key === 'X' ? 3000 : 1000);
    };
    expect(await store({ key, readVersion: async () => '', compute })).toContain(key);
  }
  expect(computed).toBe('abcbXX');
});

it('gives each caller a copy', async () => {
  const store = createResultStore(1000);
  const wanted = { key: 'key', readVersion: async () => '', compute: async () => [2, 1] };
  ((await store(wanted)) as number[]).sort();
  expect(await store(wanted)).toEqual([2, 1]);
});
