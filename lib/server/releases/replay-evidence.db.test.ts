import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { replayId } from '@/lib/formats/release/replay-line';
import { importFiles, manyRuns, runsOf } from '@/test/support/imports';
import { outcomeRows } from '@/test/support/reruns';
import { decisive, seedMember, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { listImports, undoImport } from '../imports';
import { getRunLabels, openRunLabels } from '../labels';
import { OPERATOR, type Actor } from '../platform/context';
import { db } from '../platform/db';
import { deleteProject } from '../projects';
import { downloadReplays, getRepairs, importReplayOutcomes, listReplays } from '.';

const fix = (step: number) => ({ step, part: 0, text: `Better at ${step}.` });

async function setUp() {
  const project = await seedProject();
  const scope = { project: project.slug };
  /** A run whose two reviews mark and correct these steps. */
  async function reviewed(steps = [4, 4], sourceId?: string) {
    const row = await seedRun(project, { sourceId });
    for (const [at, step] of steps.entries()) {
      await seedReview(project, row, `Set ${at}`, decisive(step, { correction: fix(step) }));
    }
    return { id: row.id, run: row.digest, replay: replayId(row.digest, fix(steps[0] ?? 1)) };
  }
  const send = (rows: object[], actor: Actor = OPERATOR) =>
    importReplayOutcomes(actor, {
      ...scope,
      text: rows.map((row) => JSON.stringify(row)).join('\n'),
    });
  return { project, scope, reviewed, send };
}

describe('a label against its control', () => {
  it('is confirmed only by the difference, and other arms stay out of the released fields', async () => {
    const { scope, reviewed, send } = await setUp();
    const [real, lucky, alone] = [
      await reviewed(),
      await reviewed([4, 4], '=1+1'),
      await reviewed(),
    ];
    await reviewed();
    await send([
      ...[real, lucky, alone].flatMap(({ replay }) => outcomeRows({ replay }, 10, 10)),
      ...outcomeRows({ replay: real.replay, arm: 'control' }, 0, 10),
      ...outcomeRows({ run: real.run, arm: 'control', step: 4 }, 3, 3),
      ...outcomeRows({ replay: lucky.replay, arm: 'control' }, 9, 10),
      ...['search', 'repair', 'random'].flatMap((arm) =>
        outcomeRows({ run: alone.run, arm, step: 4, method: 'm' }, 0, 20),
      ),
    ]);
    const { totals, verdicts } = await listReplays(OPERATOR, scope);
    expect(totals).toEqual({ confirmed: 3, unconfirmed: 0, untried: 1 });
    expect(verdicts).toEqual({ confirmed: 1, not_confirmed: 1, no_control: 1, not_tried: 1 });
    expect((await listReplays(OPERATOR, { ...scope, verdict: 'confirmed' })).items).toMatchObject([
      {
        run: real.run,
        reruns: 10,
        control: { succeeded: 0, reruns: 10 },
        difference: { value: 1 },
      },
    ]);
    const { body } = await downloadReplays(OPERATOR, { ...scope, verdict: 'not_confirmed' });
    expect((await text(body)).trim().split('\r\n').slice(1)).toEqual([
      expect.stringMatching(/,'=1\+1,4,10,10,9,10,0\.\d+,-0\.\d+,0\.\d+,not_confirmed$/),
    ]);
    const first = await listReplays(OPERATOR, { ...scope, limit: 3 });
    const rest = await listReplays(OPERATOR, { ...scope, cursor: first.nextCursor! });
    expect(new Set([...first.items, ...rest.items].map(({ run }) => run)).size).toBe(4);
    expect(rest.items).toHaveLength(1);
  });

  it('counts a round once, another round anew, and no error', async () => {
    const { scope, reviewed, send } = await setUp();
    const { replay } = await reviewed();
    const round = (round: string) => outcomeRows({ replay, arm: 'corrected', round }, 1, 2);
    const timedOut = { ...round('a')[1], outcome: 'error' };
    expect(await send([round('a')[0]!, timedOut])).toMatchObject({ added: 1, errors: 1 });
    expect(await send([timedOut, ...round('a')])).toEqual({
      added: 1,
      duplicates: 1,
      errors: 1,
      rejected: [],
    });
    expect(await send(round('b'))).toMatchObject({ added: 2, duplicates: 0 });
    expect((await listReplays(OPERATOR, scope)).items).toMatchObject([{ succeeded: 2, reruns: 4 }]);
  });
});

describe('a search', () => {
  it('gives a dispute each change beside the control of its step', async () => {
    const { scope, reviewed, send } = await setUp();
    const { run, replay } = await reviewed([4, 6]);
    const { rejected } = await send([
      ...outcomeRows({ run, arm: 'search', step: 2 }, 3, 10),
      ...outcomeRows({ run, arm: 'control', step: 2 }, 3, 10),
      ...outcomeRows({ run, arm: 'corrected', step: 4, replay }, 10, 10),
      // Alone, this would pass at p = 0.016. It is one of three changes.
      ...outcomeRows({ run, arm: 'search', step: 4 }, 5, 10),
      ...outcomeRows({ run, arm: 'control', step: 4, replay: `${run}-step-4` }, 0, 10),
      ...outcomeRows({ run, arm: 'search', step: 6 }, 1, 2),
      ...outcomeRows({ run, arm: 'restart' }, 1, 1),
    ]);
    expect(rejected).toEqual([]);
    const { labels } = await getRunLabels(OPERATOR, { ...scope, run });
    expect(labels?.state).toBe('disputed');
    expect(
      labels?.triedSteps.map((t) => [
        t.step,
        t.change,
        t.changed.succeeded,
        t.control.reruns,
        t.verdict,
      ]),
    ).toEqual([
      [2, 'afresh', 3, 10, 'not_confirmed'],
      [4, 'afresh', 5, 10, 'not_confirmed'],
      [4, 'correction', 10, 10, 'confirmed'],
      [6, 'afresh', 1, 0, 'no_control'],
    ]);
  });

  it('names each row that fits no run, in the order of the file', async () => {
    const { reviewed, send } = await setUp();
    const { run } = await reviewed([]);
    const elsewhere = await seedRun(await seedProject());
    const row = { run, arm: 'search', step: 2, outcome: 'failed' };
    const changes = [
      { step: 11 },
      { step: 0 },
      { run: elsewhere.digest },
      { arm: 'repair' },
      { arm: 'x' },
      {},
    ];
    const { added, rejected } = await send(changes.map((change) => ({ ...row, ...change })));
    expect(added).toBe(1);
    expect(rejected.map(({ place, message }) => `${place}: ${message}`)).toEqual(
      [/1: .*no step 11/, /2: .*from 1/, /3: .*no run/, /4: .*"method"/, /5: "arm"/].map((each) =>
        expect.stringMatching(each),
      ),
    );
  });

  it('tells someone who may still review the run nothing, until they open its labels', async () => {
    const { project, scope, reviewed, send } = await setUp();
    const { run } = await reviewed([4]);
    const lead = await seedMember(project, 'lead', 'annotator');
    const at = (step: number) => outcomeRows({ run, arm: 'repair', method: 'm', step }, 1, 1);
    await send([...at(4), ...outcomeRows({ run, arm: 'search', step: 4 }, 1, 1)]);
    expect(await send(at(4), lead)).toEqual(await send(at(5), lead));
    expect((await getRepairs(lead, scope)).runs).toBe(0);
    const { triedSteps } = await openRunLabels(lead, { ...scope, run, unblind: true });
    expect(triedSteps).toMatchObject([{ step: 4 }]);
    expect((await getRepairs(lead, scope)).runs).toBe(1);
  });
});

it('reruns keep their run when its import is undone, and go with their project', async () => {
  const { project, scope, send } = await setUp();
  await importFiles(project, { 'runs.json': manyRuns(2) });
  const [kept] = await runsOf(project);
  await send(outcomeRows({ run: kept!.digest, arm: 'search', step: 1 }, 1, 2));
  const [row] = (await listImports(OPERATOR, scope)).items;
  expect(await undoImport(OPERATOR, { ...scope, import: row!.id })).toMatchObject({
    goes: { runs: 1 },
    stays: { runs: 1 },
  });
  const stored = () => db().rerun.count({ where: { runId: kept!.id } });
  expect(await stored()).toBe(2);
  await deleteProject(OPERATOR, { ...scope, name: project.name });
  expect(await stored()).toBe(0);
});

it('a repair counts each run once, an abstention as nothing, and no excluded run', async () => {
  const { scope, reviewed, send } = await setUp();
  const [one, two, excluded] = [await reviewed(), await reviewed(), await reviewed()];
  await send([
    ...[one, excluded].flatMap(({ run }) =>
      outcomeRows({ run, arm: 'repair', method: 'm', step: 4 }, 3, 4),
    ),
    ...outcomeRows({ run: one.run, arm: 'restart', step: 2 }, 1, 4),
    ...outcomeRows({ run: two.run, arm: 'restart', step: 2 }, 2, 2),
  ]);
  await db().run.update({ where: { id: excluded.id }, data: { exclusionReason: 'Broken.' } });
  expect(await getRepairs(OPERATOR, scope)).toMatchObject({
    runs: 2,
    methods: [{ method: 'm', abstained: 1, repaired: { value: 0.375 } }],
    baselines: [{ repaired: { value: 0.625 } }, { repaired: { value: null } }],
    comparisons: [{ difference: { value: -0.25 } }, { difference: { value: null } }],
  });
});
