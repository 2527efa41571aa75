import { describe, expect, it } from 'vitest';
import { readConstraints } from '@/lib/core/constraints/parse';
import { acts, call, numbered, returns, says, type Draft } from '@/test/support/steps';
import type { RunStart } from '../method';
import { validationLog } from './checker';
import { readTools } from './tools-file';

const fails = (tool: string, callId?: string) =>
  returns(tool, 'Error: declined', { isError: true, callId });
const round = (tool: string, input: object, output: object | string = 'ok') => [
  acts(call(tool, input)),
  returns(tool, typeof output === 'string' ? output : JSON.stringify(output)),
];

function broken(drafts: Draft[], start: Partial<RunStart> = {}, constraints = '') {
  const log = validationLog(
    { task: '', ...start, steps: numbered(...drafts) },
    readConstraints(constraints),
  );
  return log.map(({ step, constraint }) => `${step} ${constraint}`);
}

describe('the built-in rules', () => {
  const parameters = { properties: { amount: { type: 'number' } }, required: ['amount'] };
  const tools = [{ name: 'pay', parameters }];

  it('flag an unknown tool, arguments that are not JSON, and arguments that break the schema', () => {
    const inputs = [
      call('pey', {}),
      call('pay', 'ten'),
      call('pay', { amount: '1' }),
      call('pay', { amount: 1 }),
    ];
    expect(
      broken(
        inputs.map((one) => acts(one)),
        { tools },
      ),
    ).toEqual(['1 unknown-tool', '2 arguments-not-json', '3 arguments-break-schema']);
  });

  it('accept any tool, and plain text, where no schema is known', () => {
    expect(broken([acts(call('bash', 'ls -l')), acts(call('pay', '{"a": '))])).toEqual([
      '2 arguments-not-json',
    ]);
  });

  it('flag an identifier that nothing earlier gave, though a longer one holds it', () => {
    const steps = [
      ...round(
        'get_user',
        { user_id: 'customer_4821' },
        { note: 'orders:\nW1001', cards: ['card_77881'] },
      ),
      ...round('pay', { orderId: '#w1001', card_id: 'card_77881' }),
      ...round('pay', { cards: [{ id: 'card_7788' }] }),
    ];
    expect(broken(steps, { task: 'Help customer_4821.' })).toEqual(['5 unseen-identifier']);
  });

  it.each([
    ['goes on', acts(call('ship', {})), ['3 ignored-error']],
    [
      'claims success',
      says('assistant', 'Your payment has been processed.'),
      ['3 success-after-error'],
    ],
    ['retries', acts(call('pay', { again: true })), []],
    ['investigates', acts(call('get_balance', {})), []],
    ['owns up', says('assistant', 'Sorry, that failed. The order has been saved.'), []],
    ['denies success', says('assistant', 'The payment was not successful.'), []],
  ])('judge an agent that %s after an error', (_, next, expected) => {
    expect(broken([acts(call('pay', {})), fails('pay'), next])).toEqual(expected);
  });

  it('allow success once a retry has worked, but not once a parallel call has', () => {
    const done = says('assistant', 'Paid successfully.');
    expect(
      broken([acts(call('pay', {})), fails('pay'), ...round('pay', { retry: 1 }), done]),
    ).toEqual([]);
    const both = acts(call('pay', {}, 'a'), call('ship', {}, 'b'));
    expect(broken([both, fails('pay', 'a'), returns('ship', 'ok', { callId: 'b' }), done])).toEqual(
      ['4 success-after-error'],
    );
  });

  it('flag a loop once, and not polling whose answer changes', () => {
    const poll = (answers: string[]) => answers.flatMap((answer) => round('status', {}, answer));
    expect(broken(poll(['busy', 'busy', 'busy', 'busy']))).toEqual(['5 loop']);
    expect(broken(poll(['10%', '40%', '70%', '100%']))).toEqual([]);
    expect(broken(poll(['busy', 'busy', 'busy']), {}, 'disable: [loop]')).toEqual([]);
  });
});

describe('a written constraint', () => {
  const order = {
    order: 'A',
    status: 'sent',
    items: [
      { item: 1, price: 0.1 },
      { item: 2, price: 0.2 },
    ],
  };
  const before = [
    says('user', 'Yes, use the blue card.'),
    ...round('get_order', { order: 'A' }, { ...order, status: 'pending' }),
    ...round('get_order', { order: 'A', fresh: true }, order),
    acts(call('get_order', { order: 'B' })),
    says('user', 'Go on.'),
    returns('get_order', 'Error: none', { isError: true }),
  ];
  const last = acts(
    call('refund', { order: 'A', other: 'B', items: [2, 1], amount: 0.3, card: 'blue' }),
  );
  const rule = (body: string) =>
    `- { id: rule, description: A rule., when: { call: ref* }, ${body} }`;
  const verdict = (body: string) => broken([...before, last], {}, rule(body)).includes('9 rule');
  const status = '{ record: order, is: { arg: order }, field: status }';
  const total = '{ sum: { record: item, is: { arg: items }, field: price } }';

  it.each([
    ['calledBefore: { tool: get_order, same: order }', 'calledBefore: refund'],
    [
      'count: { tool: get_order, atMost: 2 }',
      'count: { tool: [get_order, refund], same: order, atMost: 2 }',
    ],
    [`equals: [${status}, sent]`, `equals: [${status}, pending]`],
    ['equals: [{ record: item, is: 2, field: order }, A]', 'equals: [{ arg: items }, [1, 2]]'],
    ['differs: [{ arg: items }, [1, 2]]', 'differs: [{ arg: items }, [2, 3]]'],
    [
      'oneOf: [{ arg: items }, { latest: items.*.item, from: get_order }]',
      'oneOf: [{ arg: items }, [1, 3]]',
    ],
    [
      `atMost: [${total}, { arg: amount }]`,
      `atLeast: [{ minus: [${total}, 0.1] }, { arg: amount }]`,
    ],
    ['equals: [{ length: { arg: items } }, 2]', 'atLeast: [{ step: calls }, 2]'],
    ['known: { arg: card }', 'known: { arg: constructor.name }'],
    ['appears: { arg: card }, in: user', 'appears: { arg: card }, in: results'],
    [
      'matches: { text: last-user }, pattern: (?i)go on',
      'matches: { text: last-user }, pattern: Yes',
    ],
    ['schema: { required: [card] }', 'schema: { required: [reason] }'],
    [
      'any: [{ equals: [1, 2] }, { equals: [1, 1] }]',
      'all: [{ equals: [1, 1] }, { equals: [1, 2] }]',
    ],
  ])('holds for %s, and is broken by %s', (holds, breaks) => {
    expect([verdict(`require: { ${holds} }`), verdict(`require: { ${breaks} }`)]).toEqual([
      false,
      true,
    ]);
    expect(verdict(`require: { not: { ${holds} } }`)).toBe(true);
  });

  it('is not broken by what the run does not tell, nor where its condition fails', () => {
    const unknown = '{ equals: [{ record: order, is: { arg: other }, field: status }, sent] }';
    expect(verdict(`require: ${unknown}`)).toBe(false);
    expect(verdict(`require: { not: ${unknown} }`)).toBe(false);
    expect(verdict('if: { equals: [{ arg: card }, red] }, require: { equals: [1, 2] }')).toBe(
      false,
    );
  });

  it('quotes the call and the earlier result that it rests on', () => {
    const run = { task: '', steps: numbered(...before, last) };
    const log = validationLog(
      run,
      readConstraints(rule(`require: { equals: [${status}, pending] }`)),
    );
    expect(log.at(-1)).toMatchObject({
      detail: '"sent" is not "pending".',
      quotes: [{ step: 9 }, { step: 5, quote: 'sent' }],
    });
  });
});

describe('a tools file', () => {
  const schema = { type: 'object' };
  it.each([
    JSON.stringify([{ type: 'function', function: { name: 'pay', parameters: schema } }]),
    JSON.stringify({ tools: [{ name: 'pay', inputSchema: schema }] }),
    `${JSON.stringify({ name: 'pay', input_schema: schema })}\n`.repeat(2),
  ])('reads %s', (text) => {
    expect(readTools(text, 'tools.json')).toEqual([{ name: 'pay', parameters: schema }]);
  });

  it.each([
    ['[{"name": "a"}, {"title": "b"}]', 'Tool 2 has no name'],
    ['[{"name": "a"}, {"name": "a", "parameters": {}}]', 'Two different tools'],
    ['[{"name": "a"\n"b"}]', 'line 2'],
    ['', 'no tools'],
  ])('refuses %j', (text, cause) => {
    expect(() => readTools(text, 'tools.json')).toThrow(cause);
  });
});
