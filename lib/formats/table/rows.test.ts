import { describe, expect, it } from 'vitest';
import { chatMessages, chatRun } from '@/test/support/chat-runs';
import { loadFiles } from '@/test/support/load-files';
import { problemText } from '..';

const CLEAN =
  'run,annotator,step,class,reason\n7,annotator-1,3,Planning,"Too early, and unchecked"\n';

async function read(table: string | Buffer, stepBase: 0 | 1 | null = 1, name = 'labels.csv') {
  const loaded = await loadFiles(
    { 'a.json': chatRun('7'), [name]: table },
    { stepBase: stepBase ?? undefined },
  );
  return {
    ...loaded.runs[0]!,
    rejected: loaded.rejected.map(problemText),
    warnings: loaded.warnings,
  };
}

describe('a table of labels', () => {
  it.each<[string, string | Buffer]>([
    ['nothing odd', CLEAN],
    ['whole numbers with a point', CLEAN.replace('7,annotator-1,3', '7.0,annotator-1,3.0')],
    [
      'semicolons',
      'sep=;\nrun;annotator;step;class;reason\n7;annotator-1;3,0;Planning;Too early, and unchecked',
    ],
    [
      'tabs, in UTF-16',
      Buffer.from(
        '\ufeffrun\tannotator\tactor\tstep\tclass\treason\r\n7\tannotator-1\t\t3\tPlanning\tToo early, and unchecked\r\n',
        'utf16le',
      ),
    ],
    ['a title row', `\ufeffLabels, week 3,,,\n\n${CLEAN},,,,\n`],
    [
      'other headings',
      CLEAN.replace('run,annotator,step,class', ' Run ID ,REVIEWER,Decisive step,Failure_Class'),
    ],
    [
      'padded cells',
      CLEAN.replace('7,annotator-1,3,Planning,', '="7" , annotator-1 , Step 3 ,Planning, '),
    ],
    ['a step in scientific notation', CLEAN.replace(',3,', ',3.00E+00,')],
    ['its header twice', CLEAN + CLEAN],
  ])('is read with %s', async (_name, table) => {
    expect(await read(table)).toMatchObject({
      rejected: [],
      labels: [
        {
          annotator: 'annotator-1',
          verdict: 'decisive',
          steps: [3],
          failureClass: 'planning',
          taxonomy: 'default',
          reason: 'Too early, and unchecked',
        },
      ],
    });
  });

  it('counts from 0 when told, by option or by heading, and never guesses', async () => {
    expect((await read(CLEAN, 0)).labels[0]?.steps).toEqual([4]);
    expect((await read(CLEAN.replace('step', 'step (0-based)'), null)).labels[0]?.steps).toEqual([
      4,
    ]);
    expect(await read(CLEAN, null)).toMatchObject({
      labels: [],
      rejected: [expect.stringContaining('--step-base')],
    });
  });

  it('reads several steps as compound, and a verdict with none', async () => {
    const { labels } = await read(
      'run,annotator,verdict,step\n7,annotator-1,,"3, 5"\n7,annotator-2,No failure,n/a\n',
    );
    expect(labels).toMatchObject([
      { verdict: 'compound', steps: [3, 5] },
      { verdict: 'no_failure', steps: [] },
    ]);
  });

  it("takes a file with no annotator column as one person's, also when it is a copy", async () => {
    expect((await read('run,step\n7,3\n', 1, 'annotator-2 (1).csv')).labels[0]?.annotator).toBe(
      'annotator-2',
    );
  });

  it.each([
    ['7,annotator-2,2.5,,', /not a whole number/],
    ['7,annotator-2,3-5,,', /not a whole number/],
    ['7,annotator-2,0,,', /points at step 0/],
    ['7,,3,,', /names no annotator/],
    ['8,annotator-2,3,,', /"8", but there is no such run/],
    ['7,Annotator-1,4,,', /already has a different label/],
    ['7,annotator-2,3,Planning,one, two', /more cells than the header/],
  ])('rejects the row %s and keeps the others', async (row, message) => {
    const { labels, rejected } = await read(CLEAN + row);
    expect([labels.length, rejected]).toEqual([
      1,
      [expect.stringMatching(new RegExp(`^labels.csv, row 3: .*${message.source}`))],
    ]);
  });

  it('tells runs with one file name apart by their folders', async () => {
    const files = {
      'a/1.json': chatMessages('a'),
      'b/1.json': chatMessages('b'),
      'labels.csv': 'run,step\nb/1.json,3',
    };
    expect((await loadFiles(files, { stepBase: 1 })).runs.map((run) => run.labels.length)).toEqual([
      0, 1,
    ]);
  });
});

describe('a table of outcomes', () => {
  it.each([
    ['PASS', 'succeeded'],
    ['FALSE', 'failed'],
    ['1,0', 'succeeded'],
    ['unknown', 'unknown'],
  ])('reads %s as %s', async (cell, outcome) => {
    expect(await read(`run;outcome;steps\n7;${cell};5\n`, null)).toMatchObject({
      outcome,
      labels: [],
      rejected: [],
    });
  });

  it('rejects a word that it does not know', async () => {
    expect(await read('run,outcome\n7,submitted\n')).toMatchObject({
      outcome: 'unknown',
      rejected: [expect.stringContaining('"submitted"')],
    });
  });
});

describe('a table with a step column for each person', () => {
  it('is refused, since only one column would be read', async () => {
    const { labels, rejected } = await read('run,Step (Ann),Step (Bo)\n7,3,4\n');
    expect(labels).toEqual([]);
    expect(rejected).toEqual([expect.stringContaining('"Step (Ann)" and "Step (Bo)"')]);
  });
});
