import type { Part, Step } from '@/lib/core/trace/step';

export type Draft = Omit<Step, 'number' | 'sourceRef'>;

export function says(actor: string, text: string): Draft {
  const role = actor === 'user' || actor === 'system' ? actor : 'agent';
  return { actor, role, error: false, parts: [{ type: 'text', text }] };
}

export function acts(...parts: Part[]): Draft {
  return { actor: 'assistant', role: 'agent', error: false, parts };
}

export function call(name: string, input: object | string, callId?: string): Part {
  const text = typeof input === 'string' ? input : JSON.stringify(input);
  return { type: 'tool_call', name, callId, arguments: text };
}

export function returns(
  name: string,
  text: string,
  more: { callId?: string; isError?: boolean } = {},
): Draft {
  const parts: Part[] = [{ type: 'tool_result', name, text, ...more }];
  return { actor: name, role: 'tool', error: more.isError ?? false, parts };
}

export function numbered(...drafts: Draft[]): Step[] {
  return drafts.map((draft, index) => ({ ...draft, number: index + 1, sourceRef: String(index) }));
}

const WORDS = 'ledger invoice balance refund account period entry total vendor currency'.split(' ');

function words(seed: number, count: number): string {
  return Array.from({ length: count }, (_, at) => WORDS[(seed * (at + 3) + at * at) % 10]).join(
    ' ',
  );
}

function round(index: number): Draft[] {
  const id = `INV-${10_000 + index}`;
  const plan = `## Checking ${id}\n\nThe **${words(index, 2)}** is next: ${words(index, 90)}.\n\n- read \`${id}.json\`\n- ${words(index + 1, 40)}`;
  const lines = Array.from({ length: 22 }, (_, at) => ({
    line: at,
    note: words(index + at, 9),
    amount: index * 7 + at,
  }));
  const log = lines
    .map(({ line, note }) => `\u001b[32mok\u001b[0m ${id}/${line} ${note}`)
    .join('\n');
  return [
    acts({ type: 'text', text: plan }, call('read_invoice', { id })),
    returns('read_invoice', JSON.stringify({ id, lines })),
    acts(
      { type: 'thought', text: words(index + 2, 70) },
      call('bash', { command: `python check.py ${id}` }),
    ),
    index % 25 === 24
      ? returns('bash', `ValueError: ${id} does not balance`, { isError: true })
      : returns('bash', log),
  ];
}

/** A synthetic run of Markdown, JSON and terminal output, about 1.5 kB a step. All start alike. */
export function longSteps(count: number, opening = 'Check that every invoice balances.'): Step[] {
  const rounds = Array.from({ length: Math.ceil(count / 4) }, (_, index) => round(index));
  return [says('user', opening), ...rounds.flat()]
    .slice(0, count)
    .map((draft, index) => ({ ...draft, number: index + 1, sourceRef: String(index) }));
}

/** About `length` characters of log lines, with `ending` as the last. */
export function hugeOutput(length: number, ending: string): string {
  const lines = Array.from({ length: Math.ceil(length / 50) }, (_, at) =>
    `line ${at} copied`.padEnd(49, '.'),
  );
  return `${lines.join('\n')}\n${ending}`;
}
