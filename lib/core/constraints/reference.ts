/** The language in brief, for the editor's side panel and for a model that proposes constraints. */
export const LANGUAGE_REFERENCE: { title: string; forms: [form: string, meaning: string][] }[] = [
  {
    title: 'Triggers',
    forms: [
      [
        'call: [cancel_order, modify_*]',
        'A call to one of these tools. A final * matches any ending.',
      ],
      ['result: get_order', 'A result from one of these tools.'],
      ['message: agent', 'A message from the agent, or from the user.'],
    ],
  },
  {
    title: 'Checks',
    forms: [
      [
        'calledBefore: { tool: get_order, same: order_id }',
        'An earlier call that did not fail, with the same arguments.',
      ],
      [
        'count: { tool: refund, same: order_id, atMost: 1 }',
        'How many such calls there may be, this one included.',
      ],
      ['equals: [A, B]', 'Item by item. Also differs, atLeast and atMost.'],
      ['oneOf: [A, B]', 'Each item of A is somewhere in B.'],
      ['known: A', 'The run so far gives the value.'],
      ['appears: A, in: results', 'Its words were seen earlier: in results, user or anywhere.'],
      ['matches: A, pattern: "(?i)yes"', 'An RE2 pattern is found in it.'],
      ['schema: { required: [reason] }', 'The arguments, or the result, fit a JSON Schema.'],
      ['all: [check, check]', 'Also any, and not with one check.'],
    ],
  },
  {
    title: 'Values, besides plain text, numbers and lists',
    forms: [
      ['arg: items.*.id', 'From the arguments of the call.'],
      ['result: status', 'From the result that triggered the check.'],
      [
        'latest: balance, from: get_account',
        'From the latest result of a tool. The path . is all of it.',
      ],
      [
        'record: order_id, is: A, field: status',
        'From the latest object in any result whose order_id is A.',
      ],
      ['text: last-user', 'A message: this, last-user or last-agent.'],
      ['step: calls', 'How many calls the step makes.'],
      ['sum: A', 'Also length, and minus with two values.'],
    ],
  },
];
