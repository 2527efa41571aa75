import { writeFile } from 'node:fs/promises';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toCsv } from '@/lib/core/csv';
import { scratchFolder } from '@/test/support/release-input';
import { evaluateRuns, labelledRun } from '@/test/support/scored-runs';
import { predictionLines } from '../report/files';
import { readPredictions } from './read';

const runs = [labelledRun('a', 2), labelledRun('b', 3), labelledRun('c', null)];

async function read(content: string | Buffer, among = runs, stepBase?: number) {
  const file = `${await scratchFolder()}/predictions`;
  await writeFile(file, content);
  const { predictions, rejected } = await readPredictions(file, among, stepBase);
  const steps = Object.fromEntries([...predictions].map(([id, { step }]) => [id, step]));
  return { predictions, steps, problems: rejected.map((p) => `${p.place}: ${p.message}`) };
}

describe('a predictions file', () => {
  it.each([
    [
      'JSON Lines',
      '{"run":"a","step":2}\n{"sourceId":"source-b","step":"10"}\n{"run":"c","step":null}\n',
    ],
    ['CSV', 'run,step\na,2\nsource-b,10\nc,\n'],
    [
      'a spreadsheet export',
      '\ufeffMy results;;\r\n\r\nRun ID; Step ;\r\na;2.0;\r\n;;\r\nb; 10;\r\nc;N/A;\r\n',
    ],
    ['UTF-16 with tabs', Buffer.from('\ufeffstep\trun\n2\ta\n10\tb\n\tc\n', 'utf16le')],
  ])('is read from %s', async (_, content) => {
    expect(await read(content)).toMatchObject({ steps: { a: 2, b: 10, c: null }, problems: [] });
  });

  it('names unknown runs, repeated rows and steps out of range', async () => {
    const { steps, problems } = await read('run,step\nz,1\na,2\na,3\nb,11\nb,2.5\nc,1\nc,1\n');
    expect(steps).toEqual({ c: 1 });
    expect(problems).toEqual([
      'line 2: Unknown run "z".',
      'line 4: Run a is repeated from line 3. They differ, so neither is used.',
      'line 5: Step 11 is out of range: run b has steps 1 to 10.',
      expect.stringMatching(/^line 6: .*step/),
      'line 8: Run c is repeated from line 7. The first is used.',
    ]);
  });

  it('refuses a name that two runs share', async () => {
    const twins = runs.map((run) => ({ ...run, sourceId: '7' }));
    expect((await read('run,step\n7,1\n', twins)).problems[0]).toMatch(/any of 3 runs/);
  });

  it('does not guess what a thousands separator means', async () => {
    expect((await read('run,step\na,1.000\n')).problems[0]).toMatch(/"1.000" is not a plain whole/);
  });

  it('finds a run whichever way its accents are composed', async () => {
    const accented = [labelledRun('a', 2, { sourceId: 'caf\u00e9' })];
    expect((await read('run,step\ncafe\u0301,3\n', accented)).steps).toEqual({ a: 3 });
  });

  it('counts from 0 only when told to', async () => {
    expect((await read('run,step\na,0\n')).problems[0]).toMatch(/--step-base 0/);
    expect((await read('run,step\na,0\n', runs, 0)).steps).toEqual({ a: 1 });
  });

  it('takes a class by name, a ranking and a confidence in per cent', async () => {
    const { predictions } = await read('run,ranking,class,confidence\na,4 2,Tool Format,80%\n');
    expect(predictions.get('a')).toMatchObject({
      step: 4,
      ranking: [4, 2],
      failureClass: 'tool-format',
      confidence: 0.8,
    });
  });

  it('is refused whole when it has no header', async () => {
    await expect(read('a,2\nb,3\n')).rejects.toThrow(/"run" and a "step" column/);
  });

  it('gives back any run name that a CSV writer quoted', async () => {
    await fc.assert(
      fc.asyncProperty(fc.stringMatching(/^x[ ,;"\t\n|é]{0,6}y$/), async (sourceId) => {
        const { steps } = await read(
          toCsv([
            ['run', 'step'],
            [sourceId, 4],
          ]),
          [labelledRun('a', 2, { sourceId })],
        );
        expect(steps).toEqual({ a: 4 });
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  it('written by an evaluation scores the same when read back', async () => {
    const { report, answers } = await evaluateRuns(runs, ['random']);
    const { predictions } = await read(predictionLines(answers.get('random')!));
    const again = await evaluateRuns(runs, [], { predictions: { again: predictions } });
    expect({ ...again.report.methods.again, description: '' }).toEqual({
      ...report.methods.random,
      description: '',
    });
  });
});
