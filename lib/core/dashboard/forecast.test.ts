import { expect, test } from 'vitest';
import { forecast, type Work } from './forecast';

const now = Date.parse('2026-03-10T12:00:00Z');
const work = (given: Partial<Work>): Work => ({
  left: 0,
  recent: 0,
  startedAt: 0,
  blocked: false,
  ...given,
});
const reviews = (given: Partial<Work>) => forecast(work(given), work({}), now).reviews;

test("the finish follows the last week's pace", () => {
  expect(reviews({ left: 50, recent: 70 })).toMatchObject({ perDay: 10, finish: '2026-03-15' });
});

test('a young campaign is paced by its own age, and never by less than a day', () => {
  expect(reviews({ recent: 30, startedAt: Date.parse('2026-03-08T12:00:00Z') }).perDay).toBe(15);
  expect(reviews({ recent: 30, startedAt: now - 60_000 }).perDay).toBe(30);
});

test('there is no date without a pace, or for work that nobody may do', () => {
  expect(reviews({ left: 5 })).toMatchObject({ status: 'idle', finish: null });
  expect(reviews({ left: 5, recent: 9, blocked: true })).toMatchObject({
    status: 'blocked',
    finish: null,
  });
});

test('rulings do not finish before reviews', () => {
  const { rulings } = forecast(work({ left: 50, recent: 70 }), work({ left: 1, recent: 70 }), now);
  expect(rulings.finish).toBe('2026-03-15');
});
