import { CODING, CodingScript, green, red } from './coding';
import type { DemoRun } from './script';

/** Each client's old timeout, in milliseconds. */
const CLIENTS = Object.entries({
  accounts: 5000,
  addresses: 3000,
  billing: 10000,
  carriers: 8000,
  catalogue: 2000,
  coupons: 2000,
  email: 15000,
  fraud: 4000,
  inventory: 3000,
  labels: 12000,
  ledger: 6000,
  payments: 800,
  pricing: 2000,
  returns: 5000,
  search: 1000,
  tax: 7000,
});

export function clientMigration(): DemoRun {
  const s = new CodingScript(
    'Move every service client in clients/ from legacy_http to httpkit. Behaviour, including timeouts, must not change.',
  );
  s.bash(
    'List what has to move.',
    'grep -rl legacy_http clients',
    CLIENTS.map(([name]) => `clients/${name}.py`).join('\n'),
  );
  const missing = s.bash(
    '',
    'python -c "import httpkit; help(httpkit.Client)"',
    new Error(red("ModuleNotFoundError: No module named 'httpkit'")),
  );
  s.bash(
    'The virtual environment is not active.',
    '.venv/bin/python -c "import httpkit; help(httpkit.Client)"',
    'class Client(base_url, timeout=30.0)\n |  base_url: prefix for every request\n |  timeout: seconds to wait for a response, as an int or a float',
  );
  let slip = 0;
  for (const [name, milliseconds] of CLIENTS) {
    const file = `clients/${name}.py`;
    const url = `settings.${name.toUpperCase()}_URL`;
    const old = `client = legacy_http.Session(${url}, timeout_ms=${milliseconds})`;
    s.bash('', `head -4 ${file}`, `import legacy_http\nfrom app import settings\n\n${old}`);
    const slipped = name === 'payments';
    const thought =
      name === 'accounts'
        ? 'The old timeouts are in milliseconds and the new ones in seconds, so I divide by 1,000.'
        : `Next, ${name}.`;
    const step = s.patch(thought, file, 1, [
      '-import legacy_http',
      '+import httpkit',
      ' from app import settings',
      ' ',
      `-${old}`,
      `+client = httpkit.Client(${url}, timeout=${slipped ? milliseconds : milliseconds / 1000})`,
    ]);
    if (slipped) slip = step;
  }
  s.bash('Check that nothing is left.', 'grep -rl legacy_http clients | wc -l', '0');
  s.bash('', '.venv/bin/pytest -q', green(`${'.'.repeat(64)}\n64 passed in 5.12s`));
  const end = s.say(
    'All 16 clients now use `httpkit`. I converted each timeout from milliseconds to seconds, and the 64 tests pass.',
  );
  s.review(1, {
    verdict: 'decisive',
    steps: [slip],
    failureClass: 'state-management',
    shouldHave: 'Write timeout=0.8, converting to seconds as for the other clients.',
    confidence: 'high',
    findings: [
      {
        step: missing,
        category: 'planning',
        impact: 'low',
        description: 'Used the system Python.',
        recoveredAt: missing + 2,
      },
      {
        step: slip,
        category: 'state-management',
        impact: 'high',
        description: '800 ms became 800 s.',
        evidence: s.quote(slip, 'timeout=800'),
        impactAt: end,
      },
    ],
  });
  s.check('Test: the payments client gives up in time', { timeout: 0.8 }, { timeout: 800 });
  s.check('Test: no client imports legacy_http', 0, 0);
  return s.finish({
    ...CODING,
    sourceId: 'client-migration',
    taskId: 'demo/coding/client-migration',
    versions: { python: '3.12.4', httpkit: '2.1.0' },
    outcome: 'failed',
    score: 0,
    reference: 'All 16 clients keep their timeouts, in seconds. The payments client has 0.8.',
  });
}
