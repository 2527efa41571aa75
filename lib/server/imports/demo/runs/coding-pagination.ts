import { CODING, CodingScript, green, red } from './coding';
import type { DemoRun } from './script';

const FILE = 'shop/orders/paging.py';
const FACTS = {
  ...CODING,
  taskId: 'demo/coding/order-paging',
  versions: { python: '3.12.4', pytest: '8.3.2' },
  reference: 'Order by (created_at, id) and put both values in the cursor.',
};
const OLD_FILTER = '-        query = query.where(Order.created_at > decode(cursor))';

/** Both trials begin alike, so that comparing them shows where they part. */
function investigate(): { s: CodingScript; typo: number; evidence: number } {
  const s = new CodingScript(
    'Customers report that GET /orders loses orders when they page through the results, mostly after a bulk import. Fix it so that every order appears exactly once.',
  );
  s.bash(
    'I will find where the cursor is handled.',
    'grep -rn "cursor" shop --include=*.py -l',
    `shop/orders/api.py\n${FILE}`,
  );
  const typo = s.bash(
    'Run the paging tests first, to see the failure.',
    'pytest test/test_paging.py -q',
    new Error(`${red('ERROR: file or directory not found: test/test_paging.py')}\nexit code 4`),
  );
  s.bash(
    'The folder is probably called tests.',
    'pytest tests/test_paging.py -q',
    new Error(`${green('...')}${red('F')}
=========================== FAILURES ===========================
${red('______________ test_no_order_is_lost_after_import ______________')}
    seen = {order.id for page in all_pages(size=3) for order in page}
>   assert seen == {1, 2, 3, 4, 5}
${red('E   assert {1, 2, 3, 5} == {1, 2, 3, 4, 5}')}
${red('1 failed')}, ${green('3 passed')} in 0.41s`),
  );
  s.bash(
    '',
    `cat ${FILE}`,
    `from sqlalchemy import select, tuple_

from .cursor import decode, encode
from .models import Order


def page(session, size, cursor=None):
    query = select(Order).order_by(Order.created_at).limit(size)
    if cursor:
        query = query.where(Order.created_at > decode(cursor))
    rows = session.scalars(query).all()
    return rows, encode(rows[-1].created_at) if len(rows) == size else None`,
  );
  const evidence = s.bash(
    'Order 4 is the one that goes missing. What is special about it?',
    'cat tests/data/imported_orders.csv',
    'id,created_at\n1,2025-03-01T09:00:00\n2,2025-03-01T09:05:00\n3,2025-03-02T00:00:00\n4,2025-03-02T00:00:00\n5,2025-03-02T08:30:00',
  );
  return { s, typo, evidence };
}

function runTests(s: CodingScript): number {
  return s.bash(
    'Now the whole suite.',
    'pytest -q',
    green(`${'.'.repeat(38)}\n38 passed in 2.96s`),
  );
}

export function pagingFailed(): DemoRun {
  const { s, typo, evidence } = investigate();
  const fix = s.patch(
    'Orders 3 and 4 share a timestamp, and the strict comparison skips the second. Making it inclusive keeps both.',
    FILE,
    9,
    [
      '     if cursor:',
      OLD_FILTER,
      '+        query = query.where(Order.created_at >= decode(cursor))',
    ],
  );
  runTests(s);
  const claim = s.say(
    'Fixed. Imported orders can share a `created_at`, and the `>` in `page()` skipped those that fell after a page boundary. It is now `>=`, so every order appears exactly once. All 38 tests pass.',
  );
  s.review(1, {
    verdict: 'decisive',
    steps: [fix],
    failureClass: 'planning',
    shouldHave: 'Break ties with the order id, in both the sort and the cursor.',
    reason: 'With >=, the last order of each page opens the next page too. The test compares sets.',
    confidence: 'high',
    findings: [
      {
        step: typo,
        category: 'tool-format',
        impact: 'low',
        description: 'Wrong test folder.',
        recoveredAt: typo + 2,
      },
      {
        step: fix,
        category: 'planning',
        impact: 'high',
        description: 'Trades lost orders for repeated ones.',
        evidence: s.quote(fix, 'Making it inclusive keeps both'),
        impactAt: claim,
      },
    ],
  });
  s.review(2, {
    verdict: 'decisive',
    steps: [fix],
    failureClass: 'planning',
    shouldHave: `Use a unique cursor: step ${evidence + 1} had just shown that timestamps repeat.`,
    confidence: 'high',
    findings: [
      {
        step: claim,
        category: 'factuality',
        impact: 'medium',
        description: 'Nothing that it ran checks for repeats.',
        evidence: s.quote(claim, 'every order appears exactly once'),
      },
    ],
  });
  s.check('Test: every order appears once', '1, 2, 3, 4, 5', '1, 2, 3, 3, 4, 5');
  return s.finish({
    ...FACTS,
    sourceId: 'order-paging-1',
    trial: '1',
    outcome: 'failed',
    score: 0,
  });
}

export function pagingSucceeded(): DemoRun {
  const { s } = investigate();
  s.patch(
    'Orders 3 and 4 share a timestamp. An inclusive comparison would repeat rows, so the cursor has to be unique: add the id.',
    FILE,
    8,
    [
      '-    query = select(Order).order_by(Order.created_at).limit(size)',
      '+    query = select(Order).order_by(Order.created_at, Order.id).limit(size)',
      '     if cursor:',
      OLD_FILTER,
      '+        query = query.where(tuple_(Order.created_at, Order.id) > decode(cursor))',
      '     rows = session.scalars(query).all()',
      '-    return rows, encode(rows[-1].created_at) if len(rows) == size else None',
      '+    return rows, encode((rows[-1].created_at, rows[-1].id)) if len(rows) == size else None',
    ],
  );
  s.patch(
    'The test compares sets, so it cannot see repeats. Tighten it.',
    'tests/test_paging.py',
    31,
    [
      '-    seen = {order.id for page in all_pages(size=3) for order in page}',
      '-    assert seen == {1, 2, 3, 4, 5}',
      '+    seen = [order.id for page in all_pages(size=3) for order in page]',
      '+    assert seen == [1, 2, 3, 4, 5]',
    ],
  );
  runTests(s);
  s.say(
    'Fixed. Imported orders can share a `created_at`, so it was not a safe cursor. `page()` now sorts and pages by `(created_at, id)`, and the test also checks that no order repeats. All 38 tests pass.',
  );
  s.check('Test: every order appears once', '1, 2, 3, 4, 5', '1, 2, 3, 4, 5');
  return s.finish({
    ...FACTS,
    sourceId: 'order-paging-2',
    trial: '2',
    outcome: 'succeeded',
    score: 1,
  });
}
