import { beforeAll, describe, expect, test } from 'vitest';
import type { Part } from '@/lib/core/trace/step';
import { plainSteps, seedRun } from '@/test/support/seed';
import { seedTeam } from '@/test/support/team';
import { listRuns } from '../runs';
import { db } from '../platform/db';
import { indexRuns } from './search';

const LONG_WORD = 'a1b2c3d4e5f6a1b2c3d4e5f6';
const text = (words: string): Part => ({ type: 'text', text: words });
const RUNS: Record<string, Part[]> = {
  refund: [text('Please help.'), text('I "Refunded"\norder_4821 in full.')],
  shuffled: [text('The order was lost.'), text('Ticket 4821: no refund, 100% sure (a+b).')],
  call: [{ type: 'tool_call', name: 'run_sql', arguments: '{"query":"SELECT 1\\nFROM stock"}' }],
  accents: [text(`Électricité coupée, 注文をキャンセル C:\\temp ${LONG_WORD}ff`)],
  huge: [text(`${Array.from({ length: 36_000 }, (_, at) => `w${at}`).join(' ')} needle`)],
};

let team: Awaited<ReturnType<typeof seedTeam>>;
const search = (q: string) => listRuns(team.lead, { project: team.project, q });

beforeAll(async () => {
  team = await seedTeam();
  for (const [sourceId, parts] of Object.entries(RUNS)) {
    const steps = plainSteps(parts.length).map((step, at) => ({ ...step, parts: [parts[at]!] }));
    await seedRun(team.row, { sourceId, steps, task: sourceId === 'call' ? 'Count widgets' : '' });
  }
  await seedRun((await seedTeam()).row, { task: 'A refund in another project' });
});

describe.each(['before', 'after'])('%s runs are indexed', (when) => {
  beforeAll(() => (when === 'after' ? indexRuns() : undefined));

  test.each([
    ['REFUND', ['refund', 'shuffled']],
    ['fund', []],
    ['order 4821', ['refund', 'shuffled']],
    ['order_4821', ['refund']],
    ['"order was"', ['shuffled']],
    ['help full', ['refund']],
    ['from stock run_sql widgets', ['call']],
    ['text', []],
    ['électricité', ['accents']],
    ['キャンセル', ['accents']],
    ['c:\\temp', ['accents']],
    [`${LONG_WORD}ff`, ['accents']],
    [`${LONG_WORD}00`, []],
    ['100% (a+b)', ['shuffled']],
    ["'&|!:* [", []],
    ['needle', ['huge']],
    ['shuffled', ['shuffled']],
  ])('%s finds %j', async (q, expected) => {
    expect((await search(q)).items.map(({ sourceId }) => sourceId)).toEqual(expected);
  });

  test('a hit names its step and shows the text around it', async () => {
    expect((await search('refunded')).items[0]?.hit).toEqual({
      step: 2,
      before: 'I "',
      match: 'Refunded',
      after: '"\norder_4821 in full.',
    });
    expect((await search('widgets')).items[0]?.hit).toMatchObject({ step: null, before: 'Count ' });
  });
});

test('every run gets an entry, and one with too many words gets an empty one', async () => {
  await indexRuns();
  const entries = await db().$queryRaw`
    SELECT count(*)::int AS runs, count(words)::int AS indexed FROM "RunWords"`;
  expect(entries).toEqual([{ runs: 6, indexed: 5 }]);
});
