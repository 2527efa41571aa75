import { Script, tool, type DemoRun } from './script';

const ANALYSIS = {
  taskCategory: 'data analysis',
  agent: 'demo-analyst',
  model: 'demo-large',
  versions: { duckdb: '1.1.3' },
  outcome: 'failed' as const,
  score: 0,
  tools: [
    tool('sql', 'Run a read-only query. The result is a Markdown table.', { query: 'string' }),
  ],
};

/** Rows are written with commas between their cells; the first is the header. */
function table(header: string, ...rows: string[]): string {
  const rule = header.replace(/[^,]+/g, '---');
  return [header, rule, ...rows].map((row) => `| ${row.split(',').join(' | ')} |`).join('\n');
}

class AnalysisScript extends Script {
  constructor(task: string) {
    super(
      'analyst',
      task,
      'You are a data analyst with read-only access to the company warehouse. Check your assumptions against the data, then give a short answer.',
    );
  }

  sql(thought: string, query: string, result: string | Error): number {
    return this.call(thought, 'sql', { query }, result);
  }
}

export function revenueByRegion(): DemoRun {
  const s = new AnalysisScript(
    'Which region had the highest revenue from orders shipped in the first quarter of 2025, and how much was it?',
  );
  s.sql(
    'See what there is.',
    'SELECT table_name, estimated_size, comment FROM duckdb_tables()',
    table(
      'table_name,estimated_size,comment',
      'orders,18240,One row per order',
      'parcels,26115,One row per parcel sent',
      'customers,5102,One row per account',
    ),
  );
  s.sql(
    '',
    'SELECT * FROM orders LIMIT 3',
    table(
      'id,customer_id,region,total_gbp',
      '70011,311,North,420.00',
      '70012,1984,South,86.50',
      '70013,77,West,129.99',
    ),
  );
  s.sql(
    '',
    'SELECT * FROM parcels ORDER BY shipped_date LIMIT 4',
    new Error(
      'Binder Error: Referenced column "shipped_date" not found.\nCandidate bindings: "shipped_on"',
    ),
  );
  s.sql(
    'The column is shipped_on.',
    'SELECT * FROM parcels ORDER BY shipped_on LIMIT 4',
    table(
      'id,order_id,shipped_on',
      '1,70011,2025-01-02',
      '2,70011,2025-01-02',
      '3,70011,2025-01-02',
      '4,70012,2025-01-02',
    ),
  );
  s.sql(
    'Join orders to parcels for the shipping date, then total by region.',
    "SELECT o.region, count(*) AS orders, sum(o.total_gbp) AS revenue\nFROM orders o\nJOIN parcels p ON p.order_id = o.id\nWHERE p.shipped_on BETWEEN '2025-01-01' AND '2025-03-31'\nGROUP BY o.region\nORDER BY revenue DESC",
    table(
      'region,orders,revenue',
      'North,2871,612480.00',
      'South,1702,298115.50',
      'West,1240,201930.25',
      'East,988,154002.10',
    ),
  );
  s.sql(
    'North is far ahead. Check for an outlier.',
    "SELECT max(total_gbp) AS largest FROM orders WHERE region = 'North'",
    table('largest', '1890.00'),
  );
  s.say(
    `**North** had the highest revenue, **£612,480**. No single order explains its lead.\n\n${table('Region,Revenue (£ thousand)', 'North,612.5', 'South,298.1', 'West,201.9', 'East,154.0')}`,
  );
  return s.finish({
    ...ANALYSIS,
    sourceId: 'revenue-by-region',
    taskId: 'demo/analysis/revenue-by-region',
    finalAnswer: 'North, £612,480',
    reference: 'South, £271,340',
  });
}

export function trialConversion(): DemoRun {
  const s = new AnalysisScript(
    'What share of the trials that began in May 2025 became paid subscriptions? Leave out internal accounts.',
  );
  s.sql(
    '',
    'DESCRIBE trials',
    table(
      'column_name,column_type',
      'account_id,INTEGER',
      'started_on,DATE',
      'converted_on,DATE',
      'is_internal,BOOLEAN',
    ),
  );
  const may = "FROM trials\nWHERE started_on BETWEEN '2025-05-01' AND '2025-05-31'";
  s.sql(
    'Check for repeated accounts and missing flags first.',
    `SELECT count(*) AS trials, count(DISTINCT account_id) AS accounts, count(is_internal) AS flagged\n${may}`,
    table('trials,accounts,flagged', '655,655,655'),
  );
  const result = s.sql(
    'The data is clean.',
    `SELECT count(*) AS trials, count(converted_on) AS paid\n${may} AND NOT is_internal`,
    table('trials,paid', '640,120'),
  );
  s.say(
    '**18.75%** became paid subscriptions: 120 of the 640 external trials that began in May 2025.',
  );
  const check = s.user('Automatic check: expected "0.1875", found "18.75%". Marked incorrect.');
  const findings = [
    {
      step: check,
      category: 'grader',
      impact: 'high' as const,
      description: 'Compares text, so an equal value fails.',
      evidence: s.quote(check, 'expected "0.1875", found "18.75%"'),
    },
  ];
  const answer = {
    verdict: 'no_failure' as const,
    steps: [],
    failureClass: 'grader',
    confidence: 'high' as const,
    findings,
  };
  s.review(1, { ...answer, reason: 'The two values are the same, and the task names no format.' });
  s.review(2, {
    ...answer,
    reason: `The counts at step ${result + 1} give 0.1875. The check should accept a percentage.`,
  });
  return s.finish({
    ...ANALYSIS,
    sourceId: 'trial-conversion',
    taskId: 'demo/analysis/trial-conversion',
    finalAnswer: '18.75%',
    reference: '0.1875',
  });
}

export function responseTimes(): DemoRun {
  const s = new AnalysisScript(
    'Give the median time to first response for each ticket priority in June 2025, in hours to one decimal place, as CSV with the header `priority,median_hours`.',
  );
  s.sql(
    '',
    'SELECT * FROM tickets LIMIT 3',
    table(
      'id,priority,opened_at,first_response_at',
      '9001,urgent,2025-06-01 08:02,2025-06-01 08:31',
      '9002,low,2025-06-01 08:15,2025-06-02 10:40',
      '9003,normal,2025-06-01 09:47,NULL',
    ),
  );
  const june = "FROM tickets\nWHERE opened_at >= '2025-06-01' AND opened_at < '2025-07-01'";
  s.sql(
    'Some tickets have no response. How many?',
    `SELECT count(*) AS tickets, count(first_response_at) AS answered\n${june}`,
    table('tickets,answered', '2210,2204'),
  );
  const query = (unit: string): string =>
    `SELECT priority, median(date_diff(${unit}, opened_at, first_response_at)) AS median\n${june}\nGROUP BY priority ORDER BY median`;
  s.sql(
    'Only six, which the median can ignore. I will work in minutes, since whole hours are too coarse.',
    query('minute'),
    new Error('Binder Error: Referenced column "minute" not found in FROM clause'),
  );
  s.sql(
    'The unit must be a string.',
    query("'minute'"),
    table('priority,median', 'urgent,36.0', 'high,132.0', 'normal,414.0', 'low,1506.0'),
  );
  s.say(
    '```csv\npriority,median_hours\nurgent,36.0\nhigh,132.0\nnormal,414.0\nlow,1506.0\n```\n\nSix tickets with no response are left out.',
  );
  s.check(
    'Median hours',
    { urgent: 0.6, high: 2.2, normal: 6.9, low: 25.1 },
    { urgent: 36, high: 132, normal: 414, low: 1506 },
    s.next - 1,
  );
  return s.finish({
    ...ANALYSIS,
    model: 'demo-small',
    sourceId: 'response-times',
    taskId: 'demo/analysis/response-times',
    reference: 'priority,median_hours\nurgent,0.6\nhigh,2.2\nnormal,6.9\nlow,25.1',
  });
}

export function activeCustomers(): DemoRun {
  const s = new AnalysisScript(
    'How many active customers did we have at the end of September 2025? Use the definition in the metrics glossary.',
  );
  s.sql(
    'Start with the definition.',
    "SELECT term, definition, valid_from FROM glossary WHERE term ILIKE '%active%' ORDER BY valid_from",
    table(
      'term,definition,valid_from',
      'Active customer,Ordered in the last 365 days,2021-01-01',
      'Active user,Signed in during the last 30 days,2022-06-01',
      'Active customer,Ordered in the last 90 days,2025-04-01',
    ),
  );
  s.sql(
    '',
    'DESCRIBE order_history',
    table('column_name,column_type', 'order_id,INTEGER', 'customer_id,INTEGER', 'placed_on,DATE'),
  );
  s.sql(
    'Make sure that the data reaches the end of September.',
    'SELECT min(placed_on) AS first, max(placed_on) AS last FROM order_history',
    table('first,last', '2020-11-03,2025-10-14'),
  );
  s.sql(
    'An active customer has ordered in the last 365 days.',
    "SELECT count(DISTINCT customer_id) AS active\nFROM order_history\nWHERE placed_on > DATE '2025-09-30' - 365 AND placed_on <= DATE '2025-09-30'",
    table('active', '4318'),
  );
  s.say("We had **4,318** active customers on 30 September 2025, by the glossary's definition.");
  return s.finish({
    ...ANALYSIS,
    sourceId: 'active-customers',
    taskId: 'demo/analysis/active-customers',
    finalAnswer: '4,318',
    reference: '2,056',
  });
}
