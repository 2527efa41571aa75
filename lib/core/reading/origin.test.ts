import { describe, expect, it } from 'vitest';
import { acts, call, numbered, returns, says, type Draft } from '@/test/support/steps';
import { promptPart } from '../trace/text';
import { findInStep, searchPattern } from './find';
import { traceOrigin } from './origin';
import type { FindResult } from './schemas';

async function origin(value: string, drafts: Draft[], elsewhere = {}) {
  const steps = numbered(...drafts);
  const found: FindResult = { hits: [], total: 0, steps: [] };
  for (const step of steps) findInStep(found, step, searchPattern(value, 'value'), 'value');
  const given = { inTask: false, inTools: false, ...elsewhere };
  const { step, source, doubt } = await traceOrigin(found.hits[0]!, steps, given);
  return [step, source, doubt];
}

const browses = says(
  'surfer',
  "I typed 'ferry times'.\n\nHere is a screenshot of the results.\nferries.example\nFINAL ANSWER: 9:40",
);

describe('a value that was seen', () => {
  it('is on a page that an agent passes on, although the step is the agent’s', async () => {
    expect(await origin('ferries.example', [browses])).toEqual([1, 'page', null]);
  });

  it('is in a prompt that shares a step with the reply', async () => {
    const step = acts(promptPart('user', 'Look up K77.'), { type: 'text', text: 'K77 it is.' });
    expect(await origin('K77', [step])).toEqual([1, 'prompt', null]);
  });

  it('is given by a tool, the user or the system', async () => {
    const run = [says('system', 'A1'), says('user', 'B2'), returns('get', 'C3')];
    const found = await Promise.all(['A1', 'B2', 'C3'].map((value) => origin(value, run)));
    expect(found.map(([, source]) => source)).toEqual(['system', 'user', 'tool']);
  });
});

describe('a value that the agent wrote first', () => {
  const guess = acts(call('get', { id: 'K77' }));
  const picture = { ...returns('look', ''), parts: [{ type: 'image' as const }] };

  it('is its own when all that came before can be searched', async () => {
    const run = [says('user', 'Hello'), guess, returns('get', 'No K77'), picture];
    expect(await origin('K77', run)).toEqual([2, 'agent', null]);
  });

  it('is in doubt after an image, or when the task or a tool’s description holds it', async () => {
    expect(await origin('K77', [picture, guess])).toEqual([2, 'agent', 'image']);
    expect(await origin('K77', [guess], { inTask: true })).toEqual([1, 'agent', 'task']);
    expect(await origin('K77', [guess], { inTools: true })).toEqual([1, 'agent', 'tools']);
  });

  it('is not taken for seen when it stands before or after a page, or is its address', async () => {
    const opens = says('files', 'Address: file:///guess.pdf\nNo such file: guess.pdf');
    expect(await origin('ferry times', [browses])).toEqual([1, 'agent', 'unrecorded']);
    expect(await origin('9:40', [browses])).toEqual([1, 'agent', 'unrecorded']);
    expect(await origin('guess.pdf', [opens])).toEqual([1, 'agent', 'unrecorded']);
  });

  it('is in doubt under a heading for output, and in a retelling of earlier steps', async () => {
    expect(await origin('K77', [says('a', 'Observation: K77')])).toEqual([1, 'agent', 'output']);
    const retold = acts(promptPart('history', 'K77'));
    expect(await origin('K77', [retold])).toEqual([1, 'prompt', 'history']);
  });
});
