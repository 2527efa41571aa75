import { setImmediate } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '@/lib/formats/limits';
import { takeRoom, withRoom } from './memory-room';

const share = (part: number): number => LIMITS.runBytes * part;

describe('room for runs', () => {
  it('makes large runs take turns in order, and lets small ones pass', async () => {
    const entered: string[] = [];
    const enter = (name: string, part: number) =>
      withRoom(share(part), async () => entered.push(name));
    const giveBack = await takeRoom(share(0.6));
    const all = [
      enter('fits', 0.3),
      enter('above the limit', 2),
      enter('next', 0.1),
      enter('small', 0.001),
    ];
    await setImmediate();
    expect(entered.toSorted()).toEqual(['fits', 'small']);
    giveBack();
    await Promise.all(all);
    expect(entered.slice(2)).toEqual(['above the limit', 'next']);
  });

  it('is given back by work that fails', async () => {
    await expect(withRoom(share(1), () => Promise.reject(new Error('no')))).rejects.toThrow('no');
    expect(await withRoom(share(1), async () => 'in')).toBe('in');
  });
});
