import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { decisive, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { settleRuns } from '../labels/settle-runs';
import { OPERATOR } from '../platform/context';
import { db, json } from '../platform/db';
import { exportReplays, importReplayOutcomes, listReplays } from '.';

const corrected = (text: string) => decisive(4, { correction: { step: 4, part: 0, text } });

async function replays() {
  const project = await seedProject();
  const scope = { project: project.slug };
  const run = await seedRun(project);
  for (const source of ['One', 'Two']) await seedReview(project, run, source, corrected('Better.'));
  await seedReview(project, await seedRun(project), 'One', corrected('Still open.'));
  const lines = (await text((await exportReplays(OPERATOR, scope)).body)).trim().split('\n');
  return {
    project,
    run,
    lines: lines.map((line) => JSON.parse(line)),
    send: (text: string) => importReplayOutcomes(OPERATOR, { ...scope, text }),
    list: () => listReplays(OPERATOR, scope),
  };
}

describe('replays', () => {
  it('exports settled runs up to the corrected step', async () => {
    const { lines } = await replays();
    expect(lines).toHaveLength(1);
    const texts = lines[0].steps.map((step: { parts: { text: string }[] }) => step.parts[0]!.text);
    expect(texts).toEqual(['Message 1', 'Message 2', 'Message 3', 'Better.']);
  });

  it('adds the unchanged step as a control on request, and leaves the other line as it is', async () => {
    const { project, lines } = await replays();
    const { body } = await exportReplays(OPERATOR, { project: project.slug, control: true });
    const [first, second] = (await text(body))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines[0]).not.toHaveProperty('arm');
    expect(first).toEqual({ ...lines[0], arm: 'corrected' });
    expect(second).toMatchObject({ replay: first.replay, arm: 'control', step: 4 });
    expect(second.steps.at(-1).parts[0].text).toBe('Message 4');
  });

  it('gives the status by the majority of corrected reruns, and counts no rerun twice', async () => {
    const {
      lines: [{ replay }],
      send,
      list,
    } = await replays();
    expect((await list()).totals).toEqual({ confirmed: 0, unconfirmed: 0, untried: 1 });
    const sheet = `\uFEFFReplay;Outcome\r\n${replay};Succeeded\r\n${replay};FALSE\r\n;\r\n`;
    expect(await send(sheet)).toEqual({ added: 2, duplicates: 0, errors: 0, rejected: [] });
    expect(await send(sheet)).toEqual({ added: 0, duplicates: 2, errors: 0, rejected: [] });
    expect((await list()).items).toMatchObject([
      { reruns: 2, succeeded: 1, status: 'unconfirmed' },
    ]);
    await send(JSON.stringify([{ replay, outcome: true, attempt: 3 }], null, 2));
    expect((await list()).items).toMatchObject([{ reruns: 3, succeeded: 2, status: 'confirmed' }]);
  });

  it('names each row that it cannot use, and keeps the others', async () => {
    const {
      lines: [{ replay }],
      send,
    } = await replays();
    const rows = [
      { replay, outcome: 'succeeded' },
      { replay, outcome: 'maybe' },
      { replay: 'unknown', outcome: 'failed' },
      { replay, outcome: 'failed', attempt: 1 },
    ];
    const { added, rejected } = await send(
      `${rows.map((row) => JSON.stringify(row)).join('\n')}\n{"replay`,
    );
    expect(added).toBe(1);
    expect(Object.fromEntries(rejected.map(({ place, message }) => [place, message]))).toEqual({
      'line 2': expect.stringContaining('succeeded or failed'),
      'line 3': expect.stringContaining('no replay "unknown"'),
      'line 4': expect.stringContaining('other outcome'),
      'line 5': expect.stringContaining('JSON'),
    });
  });

  it('does not credit an outcome to a correction that has since changed', async () => {
    const {
      project,
      run,
      lines: [{ replay }],
      send,
      list,
    } = await replays();
    await send(JSON.stringify({ replay, outcome: 'succeeded' }));
    const answer = json(corrected('Different.'));
    await db().ruling.create({
      data: { projectId: project.id, runId: run.id, answer, rationale: 'Clearer.' },
    });
    await settleRuns(db(), project, [run.id]);
    expect((await list()).items).toMatchObject([{ reruns: 0, status: 'untried' }]);
    expect(
      (await send(JSON.stringify({ replay, outcome: 'failed', attempt: 2 }))).rejected,
    ).toHaveLength(1);
  });
});
