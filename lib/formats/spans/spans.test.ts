import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { API_KEY } from '@/test/fixtures/formats/benchmarks';
import {
  chatSpan,
  genAiSpans,
  langfuseExport,
  langSmithRecords,
  otlpExport,
  otlpSpan,
  said,
} from '@/test/fixtures/formats/spans';
import { jsonLines, loadFiles } from '@/test/support/load-files';
import { onlyRun, transcript } from '@/test/support/outline';
import { otlpRun, otlpSpans } from '../opentelemetry';

const read = (spans: object[]) => onlyRun({ 'trace.json': otlpExport(spans) });
const tides = (agent: string) => [
  'user: High tide?',
  `${agent}: tides({"port":"Leith"})`,
  'tides: 06:40',
  `${agent}: At 06:40.`,
];

describe('one exchange with a tool', () => {
  it.each([
    ['OTLP', otlpExport(genAiSpans), 'harbour'],
    [
      'OTLP in several requests',
      jsonLines(genAiSpans.map((span) => otlpExport([span]))),
      'harbour',
    ],
    ['Tempo', { batches: otlpExport(genAiSpans).resourceSpans }, 'harbour'],
    ['a flat span list', genAiSpans, 'harbour'],
    ['a Langfuse trace', langfuseExport, 'assistant'],
    ['Langfuse observations', langfuseExport.observations, 'assistant'],
    ['LangSmith', jsonLines(langSmithRecords), 'assistant'],
  ])('reads the same from %s', async (_name, content, agent) => {
    const run = await onlyRun({ 'export.json': content });
    expect(transcript(run)).toEqual(tides(agent));
    expect(run.steps[2]?.parts).toMatchObject([
      { type: 'tool_result', name: 'tides', callId: 'c1' },
    ]);
    expect(run).toMatchObject({ task: 'High tide?', outcome: 'unknown', finalAnswer: 'At 06:40.' });
    expect(JSON.stringify(run)).not.toContain(API_KEY);
  });

  it('reads the same in any order, with repeats, and after its spans were stored as JSON', () => {
    const spans = otlpSpans(otlpExport(genAiSpans));
    const shuffles = fc.shuffledSubarray([...spans, ...spans], { minLength: spans.length * 2 });
    fc.assert(
      fc.property(shuffles, (order) => {
        expect(otlpRun(JSON.parse(JSON.stringify(order)))).toEqual(otlpRun(spans));
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  it('takes the result from the next prompt when the tool span is missing or empty', async () => {
    const others = genAiSpans.filter((span) => !span.name.includes('tides'));
    const empty = otlpSpan(3, 1, 'tides', { 'gen_ai.tool.name': 'tides' });
    expect(transcript(await read(others))).toEqual(tides('harbour'));
    expect(transcript(await read([...others, empty]))).toEqual(tides('harbour'));
  });
});

describe('attribute conventions', () => {
  const event = (name: string, attributes: object) => ({ name, attributes });
  it.each([
    [
      'OpenInference',
      {
        'openinference.span.kind': 'LLM',
        'llm.input_messages.0.message.role': 'user',
        'llm.input_messages.0.message.contents.0.message_content.text': 'Hello',
        'llm.output_messages.0.message.role': 'assistant',
        'llm.output_messages.0.message.content': 'Hi',
      },
      [],
    ],
    [
      'older GenAI',
      {
        'gen_ai.prompt.0.role': 'user',
        'gen_ai.prompt.0.content': 'Hello',
        'gen_ai.completion.0.content': 'Hi',
      },
      [],
    ],
    [
      'GenAI events',
      { 'gen_ai.operation.name': 'chat' },
      [
        event('gen_ai.user.message', { content: '[{"text": "Hello"}]' }),
        event('gen_ai.choice', { message: '[{"text": "Hi"}]' }),
      ],
    ],
    [
      'ADK',
      {
        'gcp.vertex.agent.llm_request': {
          contents: [{ role: 'user', parts: [{ text: 'Hello' }] }],
        },
        'gcp.vertex.agent.llm_response': { content: { role: 'model', parts: [{ text: 'Hi' }] } },
      },
      [],
    ],
    [
      'the Vercel AI SDK',
      {
        'ai.operationId': 'ai.generateText.doGenerate',
        'ai.prompt.messages': [{ role: 'user', content: 'Hello' }],
        'ai.response.text': 'Hi',
      },
      [],
    ],
  ])('reads %s', async (_name, attributes, events) => {
    expect(transcript(await read([otlpSpan(1, 0, 'call', attributes, { events })]))).toEqual([
      'user: Hello',
      'assistant: Hi',
    ]);
  });

  it('reads base64 ids and named status codes', async () => {
    const status = { code: 'STATUS_CODE_ERROR', message: 'Overloaded' };
    const run = await read([
      {
        ...chatSpan(1, 0, [said('user', 'Hello')], []),
        traceId: Buffer.alloc(16, 1).toString('base64'),
        status,
      },
    ]);
    expect(run.sourceId).toBe('01'.repeat(16));
    expect(transcript(run)).toEqual(['user: Hello', 'assistant!: Overloaded']);
  });
});

describe('span trees', () => {
  it('shows every turn of a conversation once, even when turns read alike', () => {
    const turns = fc.array(
      fc.tuple(fc.constantFrom('yes', 'no'), fc.constantFrom('Sure?', 'Done.')),
      { minLength: 1, maxLength: 8 },
    );
    fc.assert(
      fc.property(turns, fc.boolean(), (pairs, repeatsHistory) => {
        const messages = pairs.flatMap(([user, agent]) => [
          said('user', user),
          said('assistant', agent),
        ]);
        const spans = pairs.map((_, i) =>
          chatSpan(i + 1, 0, messages.slice(repeatsHistory ? 0 : 2 * i, 2 * i + 1), [
            messages[2 * i + 1]!,
          ]),
        );
        const steps = otlpRun(otlpSpans(otlpExport(spans)))?.steps;
        expect(steps?.map((step) => step.parts)).toEqual(
          pairs.flat().map((text) => [{ type: 'text', text }]),
        );
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  it('nests a sub-agent under the call that started it, ahead of its result', async () => {
    const run = await read([
      ...genAiSpans,
      otlpSpan(6, 3, 'invoke_agent almanac', { 'gen_ai.operation.name': 'invoke_agent' }),
      chatSpan(7, 6, [said('user', 'Leith, today')], [said('assistant', 'It is at 06:40')]),
    ]);
    expect(run.steps.map((step) => [step.actor, step.parent])).toEqual([
      ['user', undefined],
      ['harbour', undefined],
      ['harbour', 2],
      ['almanac', 2],
      ['tides', undefined],
      ['harbour', undefined],
    ]);
  });

  it('moves an agent that ran as a tool under its call, when the tracer put it beside', async () => {
    const agent = { 'gen_ai.operation.name': 'invoke_agent' };
    const until = (second: number) => ({ endTimeUnixNano: `17000000${second}000000000` });
    const run = await read([
      otlpSpan(1, 0, 'workflow', {}),
      otlpSpan(2, 1, 'invoke_agent lead', agent, until(30)),
      otlpSpan(
        3,
        2,
        'ask',
        { 'gen_ai.tool.name': 'ask', 'gen_ai.tool.call.result': 'Four' },
        until(20),
      ),
      otlpSpan(4, 1, 'invoke_agent counter', agent, until(19)),
      chatSpan(5, 4, [], [said('assistant', 'Four')]),
      chatSpan(21, 2, [], [said('assistant', 'There are four.')]),
    ]);
    expect(run.steps.map((step) => [step.actor, step.parent])).toEqual([
      ['ask', undefined],
      ['counter', 1],
      ['lead', undefined],
    ]);
  });

  it("joins a streamed reply, and ends with the outer span's answer when it was cut short", async () => {
    const tokens = [...'one piece'].map((token) => said('assistant', token));
    const run = await read([
      otlpSpan(1, 0, 'main', { 'output.value': 'All in one piece' }),
      chatSpan(2, 1, [], tokens),
    ]);
    expect(transcript(run)).toEqual(['assistant: one piece', 'assistant: All in one piece']);
  });

  it('counts once a model call that two layers record', async () => {
    const turn = [[said('user', 'Hello')], [said('assistant', 'Hi')]] as [object[], object[]];
    const run = await read([
      chatSpan(1, 0, ...turn),
      chatSpan(2, 1, ...turn),
      chatSpan(3, 2, [], []),
    ]);
    expect(transcript(run)).toEqual(['user: Hello', 'assistant: Hi']);
  });

  it("keeps spans whose parent is missing or that are each other's parent", async () => {
    const turn = (id: number, parent: number) =>
      chatSpan(id, parent, [], [said('assistant', `Turn ${id}`)]);
    expect(transcript(await read([turn(1, 2), turn(2, 1), turn(3, 99)])).sort()).toEqual(
      [1, 2, 3].map((id) => `assistant: Turn ${id}`),
    );
  });

  it('refuses spans nested past the limit, by name', async () => {
    const chain = Array.from({ length: 600 }, (_, i) => otlpSpan(i + 1, i, 'wrapper', {}));
    const { rejected } = await loadFiles({ 'deep.json': otlpExport(chain) });
    expect(rejected).toMatchObject([{ message: expect.stringContaining('more than 500 deep') }]);
  });

  it('makes no run of plumbing alone, and says so', async () => {
    const { runs, warnings } = await loadFiles({
      'a.json': otlpExport([otlpSpan(1, 0, 'GET /', {})]),
    });
    expect(runs).toEqual([]);
    expect(warnings).toMatchObject([{ message: expect.stringContaining('no model or tool call') }]);
  });
});

describe("a model call logged in an application's own shapes", () => {
  const generation = (input: unknown, output: unknown) =>
    onlyRun({
      'a.json': [{ id: 'o1', traceId: 't', type: 'GENERATION', startTime: '', input, output }],
    });

  it('keeps the whole of a structured answer', async () => {
    const answer = { message: 'Done.', action: 'refund', amount: 40 };
    expect(transcript(await generation('Refund it.', answer))[1]).toBe(
      `assistant: ${JSON.stringify(answer)}`,
    );
  });

  it('keeps a prompt that is not a list of messages, less any key or gold answer', async () => {
    const input = { question: 'High tide?', context: 'Leith' };
    expect(
      transcript(
        await generation({ ...input, api_key: API_KEY, expected_output: '06:40' }, 'At 06:40.'),
      ),
    ).toEqual([`user: ${JSON.stringify(input)}`, 'assistant: At 06:40.']);
  });
});

describe('LangSmith', () => {
  it('orders times in milliseconds among dates', async () => {
    const records = langSmithRecords.map((record) =>
      'start_time' in record && record.id === 'r3'
        ? { ...record, start_time: Date.parse(`${record.start_time}Z`) }
        : record,
    );
    expect(transcript(await onlyRun({ 'a.json': records }))).toEqual(tides('assistant'));
  });
});
