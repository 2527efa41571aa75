import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { REFUND_CONSTRAINTS } from '../fixtures/diagnosis';
import { mockModel } from '../support/mock-model';
import { faultline } from '../support/processes';
import { hasRealData, realData } from '../support/real-data';
import { testFolder } from '../support/scratch';

type Line = {
  sourceId: string;
  outcome: string;
  violations: { step: number; constraint: string }[];
};

const refund = {
  id: 'c1',
  type: 'function',
  function: { name: 'refund', arguments: '{"order_id": "A-1042"}' },
};
const messages = [
  { role: 'user', content: 'Please refund order A-1042.' },
  { role: 'assistant', content: null, tool_calls: [refund] },
];

async function check(constraints: string, judgeUrl = '') {
  const folder = testFolder();
  const write = async (name: string, text: string) => {
    await writeFile(path.join(folder, name), text);
    return path.join(folder, name);
  };
  const tools = [{ name: 'refund', parameters: { required: ['reason'] } }];
  return faultline(
    [
      ...['check', await write('run.json', JSON.stringify({ messages }))],
      ...['--constraints', await write('rules.yaml', constraints)],
      ...['--tools', await write('tools.json', JSON.stringify(tools))],
      ...(judgeUrl ? ['--judge'] : []),
    ],
    { FAULTLINE_DATA: folder, FAULTLINE_MODEL_URL: judgeUrl, FAULTLINE_MODEL_NAME: 'mock' },
  );
}

describe('faultline check', () => {
  it("still prints a run's other violations when the judge's reply is unusable", async () => {
    const mock = await mockModel(() => ({ text: 'I cannot say.' }));
    const rule = '  - { id: fair, description: Be fair., when: { call: refund }, judge: Is it? }';
    expect(await check(REFUND_CONSTRAINTS + rule, mock.url)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/look-first.*"unjudged":"The reply is not a JSON object/),
      stderr: expect.stringContaining('were not made'),
    });
  });

  it('prints each violation with its step, constraint and evidence', async () => {
    const { status, stdout } = await check(REFUND_CONSTRAINTS);
    const evidence = refund.function.arguments;
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      sourceId: expect.any(String),
      violations: [
        { step: 2, constraint: 'arguments-break-schema', evidence },
        { step: 2, constraint: 'look-first', evidence },
      ],
    });
  });

  it('refuses an invalid constraint with its file, place and cause', async () => {
    const { status, stdout, stderr } = await check(REFUND_CONSTRAINTS.replace('same', 'equal'));
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toContain(
      'rules.yaml, line 7, column 40: The field calledBefore cannot have the field "equal"',
    );
  });

  it('warns of a constraint whose tool no run uses', async () => {
    const { stderr } = await check(REFUND_CONSTRAINTS.replace('call: refund', 'call: refnud'));
    expect(stderr).toContain('look-first never applied, since no run uses refnud');
  });

  it.skipIf(!hasRealData)('flags the retail runs as the docs say', async () => {
    const { stdout } = await faultline(
      [
        'check',
        realData('agentrx', 'tau_retail'),
        '--constraints',
        'examples/retail.constraints.yaml',
      ],
      { FAULTLINE_DATA: testFolder() },
    );
    const lines = stdout
      .trim()
      .split('\n')
      .map((line): Line => JSON.parse(line));
    const flagged = (outcome: string) =>
      lines.filter((line) => line.outcome === outcome && line.violations.length).length;
    expect([lines.length, flagged('failed'), flagged('succeeded')]).toEqual([102, 14, 30]);
  });
});
