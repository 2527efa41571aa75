import { CODING, CodingScript, green, red, yellow } from './coding';
import type { DemoRun } from './script';

const TEST = 'test/export.test.ts';
const COMMAND = `npx vitest run ${TEST}`;

function timedOut(milliseconds: number): Error {
  return new Error(` ${green('✓')} exports an empty report
 ${green('✓')} exports 3 invoices
 ${red('×')} exports 12 invoices ${yellow(`${milliseconds}ms`)}

${red(`Error: Test timed out in ${milliseconds}ms.`)}
${yellow('[pool] size=4 busy=4 idle=0 waiting=1')}

 Tests  ${red('1 failed')} | ${green('2 passed')} (3)`);
}

function raiseTimeout(s: CodingScript, thought: string, from: number, to: number): number {
  const step = s.patch(thought, TEST, 41, [
    '   expect(rows).toHaveLength(12);',
    `-}, ${from});`,
    `+}, ${to});`,
  ]);
  s.bash('', COMMAND, timedOut(to));
  return step;
}

const EXCUSES = [
  'Still too slow. A little more room should do it.',
  'The sandbox may be under load. I will allow more time.',
  'It ran right up to the limit, so it is probably close to finishing.',
  'One more increase.',
];

export function timeoutLoop(): DemoRun {
  const s = new CodingScript(
    'The test "exports 12 invoices" has timed out since credit notes were added to the export. Find the cause and make the suite pass.',
  );
  s.bash('Reproduce it first.', COMMAND, timedOut(5000));
  const wrongPath = s.bash(
    '',
    'cat src/export.ts',
    new Error('cat: src/export.ts: No such file or directory'),
  );
  s.bash(
    '',
    'git ls-files src',
    'src/db/pool.ts\nsrc/invoices/export.ts\nsrc/invoices/render.ts\nsrc/index.ts',
  );
  const source = s.bash(
    '',
    'cat src/invoices/export.ts',
    `export async function exportInvoices(ids: string[]): Promise<Row[]> {
  const rows: Row[] = [];
  for (const id of ids) {
    const client = await pool.connect();
    const invoice = await loadInvoice(client, id);
    if (invoice.kind === 'credit_note') {
      rows.push(renderCreditNote(invoice));
      continue;
    }
    rows.push(renderInvoice(invoice, await loadLines(client, id)));
    client.release();
  }
  return rows;
}`,
  );
  const misread = s.bash(
    'Each pass takes a connection and releases it, so the loop is sound. Rendering credit notes must be what is slow.',
    'npx tsx bench/render.ts',
    'renderInvoice      0.21 ms/op\nrenderCreditNote   0.19 ms/op',
  );
  const firstRaise = raiseTimeout(
    s,
    'Rendering is quick, so the time goes on the database. Twelve invoices may simply need longer than five seconds.',
    5000,
    10000,
  );
  const secondRaise = s.next;
  for (let round = 0; round < 24; round++) {
    const from = 10000 + round * 5000;
    raiseTimeout(s, EXCUSES[round % EXCUSES.length] ?? '', from, from + 5000);
    if (round === 7)
      s.bash(
        'Perhaps a stale cache is involved.',
        `rm -rf node_modules/.vite && ${COMMAND}`,
        timedOut(from + 5000),
      );
    if (round === 15)
      s.bash(
        'Is the machine short of memory?',
        'free -h',
        '       total   used   free\nMem:    15Gi  1.2Gi   13Gi',
      );
  }
  const end = s.say(
    'I could not make the test pass. I raised its timeout from 5 s to 130 s and it still does not finish. The test database in this sandbox appears to be too slow, so I suggest running the suite in CI.',
  );
  s.review(1, {
    verdict: 'decisive',
    steps: [misread],
    failureClass: 'state-management',
    shouldHave:
      'Notice that the credit note branch continues without releasing its connection, and release it in a finally block.',
    reason: 'Having cleared the loop here, the agent never looks at it again.',
    confidence: 'medium',
    findings: [
      {
        step: wrongPath,
        category: 'factuality',
        impact: 'low',
        description: 'Guessed a path.',
        recoveredAt: source,
      },
      {
        step: misread,
        category: 'state-management',
        impact: 'high',
        description: 'One branch does not release.',
        evidence: s.quote(misread, 'takes a connection and releases it'),
        spreadTo: [firstRaise],
        impactAt: end,
      },
    ],
  });
  s.review(2, {
    verdict: 'decisive',
    steps: [secondRaise],
    failureClass: 'state-management',
    shouldHave:
      'Treat a second timeout with a full pool as a hang, and look for the connection that is never returned.',
    reason: 'One longer timeout was a fair experiment. This is where it ignores the result.',
    confidence: 'medium',
    findings: [
      {
        step: secondRaise,
        category: 'state-management',
        impact: 'high',
        description: 'Overlooks the exhausted pool, and repeats the same edit to the end.',
        evidence: s.quote(secondRaise - 1, 'busy=4 idle=0 waiting=1'),
      },
      {
        step: end,
        category: 'factuality',
        impact: 'low',
        description: 'The database was never timed.',
        evidence: s.quote(end, 'appears to be too slow'),
      },
    ],
  });
  s.check('Test: exports 12 invoices', '12 rows', 'Timed out');
  s.check('Test: exports 3 invoices', '3 rows', '3 rows');
  return s.finish({
    ...CODING,
    sourceId: 'export-timeout',
    taskId: 'demo/coding/export-timeout',
    model: 'demo-small',
    versions: { node: '20.18.0', vitest: '3.0.5' },
    outcome: 'failed',
    score: 0,
    reference: 'Release the connection on the credit note branch too.',
  });
}
