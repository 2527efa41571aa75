import { mkdir, writeFile } from 'node:fs/promises';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toCsv } from '@/lib/core/csv';
import { scratchFolder } from '@/test/support/release-input';
import { evaluateRuns, labelledRun, stepLabel, textStep } from '@/test/support/scored-runs';
import { ABSTAIN, type Attribution, type Method } from '../method';
import { predictionLines } from '../report/files';
import { readPredictions } from './read';

const steps = Array.from({ length: 10 }, (_, at) => ({
  ...textStep(at + 1),
  sourceRef: `00000000000000a${at}`,
}));
const runs = [2, 3, null, null].map((step, at) => labelledRun('abcd'.charAt(at), step, { steps }));

async function read(content: string, stepBase?: number) {
  const file = `${await scratchFolder()}/predictions`;
  await writeFile(file, content);
  const { predictions, rejected } = await readPredictions(file, runs, stepBase);
  const scored = () => evaluateRuns(runs, [], { predictions: { file: predictions } });
  return {
    predictions,
    problems: rejected.map((p) => `${p.place}: ${p.message}`),
    scored,
    score: async () => (await scored()).report.methods.file!,
  };
}

describe('rows with "at"', () => {
  it('count by the first to reach each threshold, in whatever order they stand', async () => {
    const { score, problems } = await read(
      'run,at,step,confidence\na,7,2,0.9\na,4,1,0.3\nb,,3,1\nc,5,5,0.5\n',
    );
    const { leadTime, hits } = await score();
    const figures = (level: number) => {
      const { exact, lead, falseAlarms } = leadTime[level]!;
      return [exact.value, lead.value, falseAlarms.value];
    };
    expect(problems).toEqual([]);
    expect(hits).toBe(2);
    // Run d has no row, so it is neither alarmed nor cleared.
    expect([3, 4, 6].map(figures)).toEqual([
      [0, 3, 1],
      [0.5, 1.5, 1],
      [0.5, 1.5, 0],
    ]);
  });

  it('are refused for a step not yet seen, a count past the end, or a second guess', async () => {
    const { problems, predictions } = await read(
      'run,at,step\na,3,4\na,11,2\na,-1,\na,2,00000000000000a2\nb,3,3\nb,3,2\n',
    );
    expect(problems).toEqual([
      'line 2: Step 4 had not been seen: "at" says that only 3 steps had.',
      'line 3: "at" is 11, which is past the end: run a has 10 steps.',
      expect.stringMatching(/^line 4: .*at/),
      expect.stringMatching(/^line 5: Span 0+a2 had not been seen/),
      'line 7: Run b at 3 is repeated from line 6. They differ, so neither is used.',
    ]);
    expect(predictions.size).toBe(0);
  });

  it('are not taken as certain for a confidence that was left blank', async () => {
    const { problems } = await read('run,at,step,confidence\na,3,2,\na,4,,\na,5,2,0.4\na,,2,\n');
    expect(problems).toEqual([expect.stringMatching(/^line 2: The row has no confidence/)]);
  });

  it('keep their count when steps are numbered from 0', async () => {
    const { predictions, problems } = await read('run,at,step\na,10,9\nb,3,3\n', 0);
    expect(predictions.get('a')?.commitments?.[0]).toEqual({ at: 10, step: 10 });
    expect(problems).toEqual([expect.stringMatching(/^line 3: Step 3 had not been seen/)]);
  });

  it('do not stand in for a whole-run row that was refused', async () => {
    const { score } = await read('run,at,step\na,2,2\na,,11\n');
    const { hits, leadTime } = await score();
    expect([hits, leadTime[0]?.exact.value]).toEqual([0, 0.5]);
  });

  it('score as the same answers from a built-in method do, and so does what it writes', async () => {
    const answer = fc.option(fc.tuple(fc.nat(9), fc.nat(20)), { freq: 2 });
    const script = fc.array(answer, { minLength: 10, maxLength: 10 });
    const scripts = fc.array(script, { minLength: 4, maxLength: 4 });
    const property = fc.asyncProperty(scripts, async (drawn) => {
      const said = (run: number, at: number): Attribution => {
        const given = drawn[run]![at - 1];
        return given ? { step: 1 + (given[0] % at), confidence: given[1] / 20 } : ABSTAIN;
      };
      const method: Method = {
        name: 'scripted',
        description: '',
        prepare: () => ({
          locate: () => ABSTAIN,
          watch:
            ({ task }) =>
            ({ number }) =>
              said(
                runs.findIndex((run) => run.task === task),
                number,
              ),
        }),
      };
      const { report, answers } = await evaluateRuns(runs, [], { methods: [method] });
      const rows = runs.flatMap(({ id }, run) =>
        steps.map(({ number }) => [
          id,
          number,
          said(run, number).step,
          said(run, number).confidence,
        ]),
      );
      const csv = toCsv([['run', 'at', 'step', 'confidence'], ...rows]);
      for (const file of [csv, predictionLines(answers.get('scripted')!)]) {
        expect((await (await read(file)).score()).leadTime).toEqual(
          report.methods.scripted?.leadTime,
        );
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });
});

describe('a span id', () => {
  it('names a step, in either column and whatever the step base', async () => {
    const { predictions, problems } = await read(
      'run,step,location\na,0x00000000000000A1,\nb,,00000000000000a4\nc,,ffff\n',
      0,
    );
    expect([...predictions.values()].map(({ step }) => step)).toEqual([2, 5]);
    expect(problems).toEqual(['line 4: No step of run c has the span id "ffff".']);
  });

  it("stays on the findings of TRAIL's folder of files, even where no step has it", async () => {
    const folder = `${await scratchFolder()}/outputs`;
    await mkdir(folder);
    const errors = [
      { location: '00000000000000a2', category: 'Goal Deviation', impact: 'HIGH', evidence: 'x' },
      { location: 'unknown', category: 'Tool-related' },
    ];
    await writeFile(`${folder}/source-a.json`, JSON.stringify({ errors, scores: [] }));
    await writeFile(`${folder}/source-b.json`, '{"errors": [');
    const { predictions, rejected } = await readPredictions(folder, runs);
    const expected = {
      findings: [
        { step: 3, location: '00000000000000a2', impact: 'high', sourceCategory: 'Goal Deviation' },
      ],
      unplaced: [{ location: 'unknown', sourceCategory: 'Tool-related' }],
    };
    expect(predictions.get('a')).toMatchObject(expected);
    expect(rejected).toMatchObject([{ place: 'source-b.json' }]);

    const labels = [stepLabel([2], { findings: [{ step: 3 }] })];
    const marked = [labelledRun('a', 2, { steps, labels })];
    const { answers, report } = await evaluateRuns(marked, [], { predictions: { predictions } });
    expect(report.methods.predictions?.findings.locationPrecision.value).toBe(0.5);
    const again = await read(predictionLines(answers.get('predictions')!));
    expect(again.predictions.get('a')).toMatchObject(expected);
    expect(report.warnings.join()).toMatch(/1 finding .* no step/);
  });
});

describe("a file's cost", () => {
  it('is the mean over the runs that give one', async () => {
    const { score, problems } = await read(
      'run;step;tokens;seconds\na;2;100;1,5\nb;2;300;\nc;;"1,200";2\nd;;1;1,500\n',
    );
    expect((await score()).cost).toMatchObject({
      tokens: { value: 200, n: 2 },
      seconds: { value: 1.5, n: 1 },
    });
    expect(problems).toHaveLength(2);
  });

  it('leaves out the diagnoses that came from the cache', async () => {
    const cost = { requests: 1, promptTokens: 90, replyTokens: 10, seconds: 4 };
    const lines = [
      { run: 'a', cost },
      { run: 'b', cost: { ...cost, cached: 1 } },
      { run: 'c', cost: { requests: 0, promptTokens: 0, replyTokens: 0, seconds: 0 } },
    ].map((line) => JSON.stringify({ ...line, step: 1, model: 'judge' }));
    expect((await (await read(lines.join('\n'))).score()).cost).toMatchObject({
      tokens: { value: 100, n: 1 },
      seconds: { value: 4, n: 1 },
      cachedRuns: 2,
    });
  });
});
