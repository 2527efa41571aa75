import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DEFAULT_SPLITS, placeRuns, placeTask, splitSettingsSchema } from './splits';

const tasks = Array.from({ length: 5000 }, (_, index) => `task-${index}`);

describe('splits', () => {
  it('never puts a task in two splits, and never moves one as the corpus grows', () => {
    const taskLists = fc.array(fc.nat(30), { minLength: 1, maxLength: 60 });
    fc.assert(
      fc.property(taskLists, fc.nat(99), (numbers, seed) => {
        const runs = numbers.map((n, i) => ({ id: `r${i}`, taskId: `t${n}`, taskDigest: `d${i}` }));
        const settings = { ...DEFAULT_SPLITS, seed };
        const all = placeRuns(runs, settings);
        for (const [id, place] of placeRuns(runs.slice(runs.length / 2), settings)) {
          expect(all.get(id)).toEqual(place);
        }
        const pairs = new Set([...all.values()].map(({ taskId, split }) => `${taskId} ${split}`));
        expect(pairs.size).toBe(new Set(numbers).size);
      }),
      { seed: 1 },
    );
  });

  it('comes close to the shares asked for, with nested slices of the training split', () => {
    const places = tasks.map((task) => placeTask(task, DEFAULT_SPLITS));
    const train = places.filter(({ split }) => split === 'train');
    expect(train.length / tasks.length).toBeCloseTo(0.7, 1);
    expect(places.filter(({ split }) => split === 'test').length / tasks.length).toBeCloseTo(
      0.2,
      1,
    );
    for (const share of [10, 25, 50, 100]) {
      const inSlice = train.filter(({ slice }) => slice! <= share);
      expect(inSlice.length / train.length).toBeCloseTo(share / 100, 1);
    }
    expect(places.filter(({ slice }) => slice)).toEqual(train);
  });

  it('draws differently under another seed', () => {
    const draw = (seed: number) =>
      tasks.map((t) => placeTask(t, { ...DEFAULT_SPLITS, seed }).split);
    expect(draw(1)).not.toEqual(draw(2));
  });

  const splitsOfOneText = (taskIds: (string | undefined)[], seed: number) => {
    const runs = taskIds.map((taskId, index) => ({ id: `r${index}`, taskId, taskDigest: 'x' }));
    const places = placeRuns(runs, { ...DEFAULT_SPLITS, seed });
    return new Set([...places.values()].map(({ split }) => split)).size;
  };

  it('keeps one task together when sources give it different ids, or none', () => {
    for (let seed = 0; seed < 30; seed++) {
      expect(splitsOfOneText(['gaia/1', 'ab12', undefined], seed)).toBe(1);
    }
  });

  it('keeps tasks apart that only share a boilerplate', () => {
    expect(splitsOfOneText(tasks.slice(0, 100), 0)).toBe(3);
  });

  it('keeps a released task in place when it later gains an id', () => {
    const taskId = tasks.find((task) => placeTask(task, DEFAULT_SPLITS).split === 'test');
    const earlier = new Map([['a', { taskId: 'text-x', split: 'train', slice: 10 } as const]]);
    const runs = ['a', 'b'].map((id) => ({ id, taskId, taskDigest: 'x' }));
    expect(placeRuns(runs, DEFAULT_SPLITS, earlier).get('b')).toEqual({
      taskId,
      split: 'train',
      slice: 10,
    });
  });

  it('refuses shares over 100%', () => {
    expect(() => splitSettingsSchema.parse({ seed: 0, validation: 60, test: 50 })).toThrow(/100%/);
  });
});
