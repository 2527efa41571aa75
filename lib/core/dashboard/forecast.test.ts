import { expect, test } from 'vitest';
import { forecast, type Work } from './forecast';

const now = Date.parse('2026-03-10T12:00:00Z');
const STEADY = Array<number>(7).fill(10);
const work = (given: Partial<Work>): Work => ({
  left: 0,
  daily: [],
  startedAt: 0,
  blocked: false,
  ...given,
});
const reviews = (given: Partial<Work>) => forecast(work(given), work({}), now).reviews;

test("the finish follows the last week's pace", () => {
  expect(reviews({ left: 50, daily: STEADY })).toMatchObject({ perDay: 10, finish: '2026-03-15' });
});

test('a young campaign is paced by its own age, and never by less than a day', () => {
  expect(reviews({ daily: [30], startedAt: Date.parse('2026-03-08T12:00:00Z') }).perDay).toBe(15);
  expect(reviews({ daily: [30], startedAt: now - 60_000 }).perDay).toBe(30);
});

test('a steady team has the same pace at every hour of its first week', () => {
  // Five reviews an hour from 09:00 to 17:00 are 40 a day.
  const HOUR = 3_600_000;
  const startedAt = Date.parse('2026-03-02T09:00:00Z');
  for (let hour = 24; hour < 8 * 24; hour++) {
    const daily = Array<number>(9).fill(0);
    for (let worked = 0; worked < hour; worked++) {
      if (worked % 24 < 8) daily[Math.floor((hour - worked - 0.5) / 24)]! += 5;
    }
    const given = work({ left: 400, daily: daily.slice(0, 7), startedAt });
    expect(forecast(given, work({}), startedAt + hour * HOUR).reviews.perDay).toBe(40);
  }
});

test('a first day of work still gives a pace after an idle one', () => {
  const startedAt = now - 40 * 3_600_000;
  expect(reviews({ left: 5, daily: [0, 30], startedAt })).toMatchObject({
    status: 'moving',
    perDay: 15,
  });
});

test('there is no date without a pace, or for work that nobody may do', () => {
  expect(reviews({ left: 5 })).toMatchObject({ status: 'idle', finish: null });
  expect(reviews({ left: 5, daily: [9], blocked: true })).toMatchObject({
    status: 'blocked',
    finish: null,
  });
});

test('rulings do not finish before reviews', () => {
  const { rulings } = forecast(
    work({ left: 50, daily: STEADY }),
    work({ left: 1, daily: STEADY }),
    now,
  );
  expect(rulings.finish).toBe('2026-03-15');
});

test('the range is the finish at both ends of a t interval on the daily pace', () => {
  // A mean of 100 and a standard deviation of 20 give 81.5 to 118.5 a day: 8.4 to 12.3 days.
  expect(reviews({ left: 1000, daily: [80, 120, 80, 120, 80, 120, 100] })).toMatchObject({
    finish: '2026-03-20',
    range: { earliest: '2026-03-18', latest: '2026-03-22', days: 7 },
  });
});

test('days that are alike claim no certainty, and one burst sets no latest date', () => {
  expect(reviews({ left: 100, daily: STEADY }).range).toMatchObject({
    earliest: '2026-03-18',
    latest: '2026-03-24',
  });
  expect(reviews({ left: 100, daily: [70, 0, 0, 0, 0, 0, 0] }).range?.latest).toBeNull();
  expect(reviews({ left: 100, daily: [70, 5], startedAt: now - 30 * 3_600_000 }).range).toBeNull();
});

test("the rulings' range does not end before the reviews'", () => {
  const both = forecast(work({ left: 100, daily: STEADY }), work({ left: 1, daily: STEADY }), now);
  expect(both.rulings.range).toEqual(both.reviews.range);
});
