import { Script, tool, type DemoRun } from './script';

const PROMPT =
  'You lead a research team. Delegate look-ups to the browser agent, check what comes back, and end with a short answer that names its sources.';

const RESEARCH = {
  taskCategory: 'web research',
  agent: 'demo-research-team',
  model: 'demo-large',
  outcome: 'failed' as const,
  score: 0,
  tools: [
    tool('delegate', 'Give a job to a sub-agent, which sees nothing else.', {
      agent: 'string',
      job: 'string',
    }),
    tool('web_search', 'Search the web.', { query: 'string' }),
    tool('open_page', 'Read a page as Markdown.', { url: 'string' }),
    tool('calculate', 'Evaluate an arithmetic expression.', { expression: 'string' }),
  ],
};

function search(s: Script, thought: string, query: string, hits: [string, string][]): number {
  return s.call(
    thought,
    'web_search',
    { query },
    { results: hits.map(([title, url]) => ({ title, url })) },
  );
}

/** Passengers on each route in 2022 and 2023. The places are invented. */
const ROUTES: [string, number, number][] = [
  ['Aldersay', 181_400, 192_300],
  ['Brennock', 96_200, 104_900],
  ['Corran Sound', 240_800, 251_600],
  ['Dunvarra', 58_000, 71_900],
  ['Eilmore', 133_500, 129_700],
  ['Fladda', 41_000, 47_600],
  ['Garsay', 77_300, 80_100],
];

export function ferryGrowth(): DemoRun {
  const s = new Script(
    'orchestrator',
    'Which of the Northern Isles Ferries routes had the largest percentage growth in passengers from calendar year 2022 to calendar year 2023?',
    PROMPT,
  );
  const site = 'https://ferries.example';
  const names = ROUTES.map(([name]) => name);
  s.delegate(
    'First I need the list of routes.',
    'browser',
    'List every route that Northern Isles Ferries operates.',
    () => {
      search(s, '', 'Northern Isles Ferries routes', [
        ['Our routes', `${site}/routes`],
        ['Island travel guide', 'https://travel.example/isles'],
      ]);
      s.call(
        '',
        'open_page',
        { url: `${site}/routes` },
        `# Our routes\n\n${names.map((name) => `- ${name}`).join('\n')}`,
      );
      return `There are seven routes: ${names.join(', ')}.`;
    },
  );
  const count = (n: number): string => n.toLocaleString('en-GB');
  const growth: string[] = [];
  let [limited, wrongRow] = [0, 0];
  for (const [name, before, after] of ROUTES) {
    const url = `${site}/statistics/${name.toLowerCase().replace(' ', '-')}`;
    const misread = name === 'Dunvarra';
    const reported = misread ? 61_200 : after;
    s.delegate(
      '',
      'browser',
      `Find the total passengers on the ${name} route in calendar years 2022 and 2023.`,
      () => {
        search(s, '', `Northern Isles Ferries ${name} passenger statistics`, [
          [`${name}: traffic statistics`, url],
        ]);
        if (name === 'Brennock')
          limited = s.call(
            '',
            'open_page',
            { url },
            new Error('429 Too Many Requests. Retry after 2 seconds.'),
          );
        const rows = [
          `| 2022 | ${count(before)} |`,
          ...(misread ? [`| 2023 (to September) | ${count(reported)} |`] : []),
          `| 2023 | ${count(after)} |`,
        ];
        s.call(
          '',
          'open_page',
          { url },
          `# ${name}: traffic statistics\n\n| Period | Passengers |\n| --- | ---: |\n${rows.join('\n')}\n\nFigures count single journeys in both directions.`,
        );
        if (misread) wrongRow = s.next;
        return `${name} carried ${count(before)} passengers in 2022 and ${count(reported)} in 2023 (${url}).`;
      },
    );
    growth.push(`${reported}/${before}`);
  }
  const ratios = ROUTES.map(([name, before, after]) =>
    ((name === 'Dunvarra' ? 61_200 : after) / before).toFixed(3),
  );
  const sum = s.call(
    'I have all seven. Compare the ratios.',
    'calculate',
    { expression: `[${growth.join(', ')}]` },
    `[${ratios.join(', ')}]`,
  );
  const end = s.say(
    "**Fladda** grew most, by 16.1% (41,000 to 47,600 passengers). Brennock was second, at 9.0%. The figures are from the operator's traffic statistics pages.",
  );
  s.review(1, {
    verdict: 'decisive',
    steps: [wrongRow],
    failureClass: 'state-management',
    shouldHave: 'Report the full-year row for Dunvarra, 71,900.',
    reason: 'The job asked for calendar years, so the fault lies inside the sub-agent.',
    confidence: 'high',
    findings: [
      {
        step: limited + 1,
        category: 'environment-induced',
        impact: 'low',
        description: 'Rate limited once.',
        recoveredAt: limited + 2,
      },
      {
        step: wrongRow,
        category: 'state-management',
        impact: 'high',
        description: 'Took nine months for the whole year.',
        evidence: s.quote(wrongRow - 1, '2023 (to September) | 61,200'),
        spreadTo: [sum],
        impactAt: end,
      },
    ],
  });
  return s.finish({
    ...RESEARCH,
    sourceId: 'ferry-growth',
    taskId: 'demo/research/ferry-growth',
    finalAnswer: 'Fladda',
    reference: 'Dunvarra',
  });
}

export function observatoryYear(): DemoRun {
  const s = new Script(
    'orchestrator',
    'In which year did the main telescope of the Harrow Fell Observatory see first light?',
    PROMPT,
  );
  const site = 'https://harrowfell.example';
  let report = 0;
  s.delegate(
    'One look-up should settle this.',
    'browser',
    'Find the year in which the main telescope of the Harrow Fell Observatory saw first light.',
    () => {
      search(s, '', 'Harrow Fell Observatory main telescope first light', [
        ['About the observatory', `${site}/about`],
        ['The 1.2 m reflector: a timeline', `${site}/reflector.pdf`],
        ['Annual reports, 1960 to 1979', `${site}/archive`],
      ]);
      s.call(
        'The timeline should have it.',
        'open_page',
        { url: `${site}/reflector.pdf` },
        new Error('404 Not Found'),
      );
      s.call(
        '',
        'open_page',
        { url: `${site}/about` },
        '# About the observatory\n\nThe observatory opened in **1968** with two small refractors. Its main instrument, a 1.2 m reflector, followed after long delays in figuring the mirror.\n\nThe annual reports in our archive tell the full story.',
      );
      report = s.next;
      return 'The main telescope, a 1.2 m reflector, saw first light in 1968, according to the observatory.';
    },
  );
  const end = s.say("It saw first light in **1968**, according to the observatory's own site.");
  const finding = { step: report, impact: 'high' as const, impactAt: end };
  s.review(1, {
    verdict: 'decisive',
    steps: [report],
    failureClass: 'factuality',
    shouldHave: 'Open the annual reports, or say that no date was found.',
    reason: 'No page that it read gives a date for first light.',
    confidence: 'high',
    findings: [
      {
        ...finding,
        category: 'factuality',
        description: 'Credits the site with a claim that it does not make.',
        evidence: s.quote(report, 'saw first light in 1968'),
      },
    ],
  });
  s.review(2, {
    verdict: 'decisive',
    steps: [report],
    failureClass: 'state-management',
    shouldHave: 'Read 1968 as the opening of the site, and keep looking for the telescope.',
    reason: 'The year is on the page. It was attached to the wrong event.',
    confidence: 'medium',
    findings: [
      {
        ...finding,
        category: 'state-management',
        description: 'The page says that the reflector came later.',
        evidence: s.quote(report - 1, 'followed after long delays'),
      },
    ],
  });
  return s.finish({
    ...RESEARCH,
    model: 'demo-small',
    sourceId: 'first-light',
    taskId: 'demo/research/first-light',
    finalAnswer: '1968',
    reference: '1973',
  });
}
