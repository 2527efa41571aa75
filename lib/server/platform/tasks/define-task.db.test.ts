import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { contract, done, downloadSchema } from '@/lib/core/api/contract';
import { Refusal } from '@/lib/core/errors';
import { playTasks } from '@/test/support/play-tasks';
import { appendLiveSteps } from '../../imports/live/send-steps';
import { ALL_OPERATIONS } from '../../serve/all-operations';
import { ANONYMOUS, OPERATOR } from '../context';
import { dataPath } from '../data-folder';
import { db } from '../db';
import { serveApi } from '../http/serve-api';
import { operation } from '../operation';
import { leaveWebProcess, QUICK_SIZE, sendTasksTo } from './define-task';
import { QUICK_OPERATIONS } from './quick-operations';

const sent = playTasks();

const terms = { summary: '', permission: 'signedIn', input: z.object({}), output: done } as const;

describe('an operation called in the web process', () => {
  it('is a task unless it is listed as quick, and a refusal comes back whole', async () => {
    const fresh = operation(contract({ ...terms, id: 'new.one', route: 'GET /new' }), async () => {
      throw new Refusal('conflict', 'Someone was first.', { version: 3 });
    });
    await expect(fresh(ANONYMOUS, {})).rejects.toMatchObject({ code: 'unauthenticated' });
    expect(sent).toEqual([]);
    await expect(fresh(OPERATOR, {})).rejects.toMatchObject({
      code: 'conflict',
      message: 'Someone was first.',
      details: { version: 3 },
    });
    expect(sent).toEqual(['new.one']);
  });

  it('is done once, as a task, when a quick write meets heavy work', async () => {
    const input = z.object({ heavy: z.boolean() });
    const save = operation(
      contract({ ...terms, input, id: 'draft.save', route: 'PUT /quick' }),
      async (ctx, { heavy }) => {
        await ctx.audit();
        if (heavy) leaveWebProcess();
        return { ok: true as const };
      },
    );
    await save(OPERATOR, { heavy: false });
    expect(sent).toEqual([]);
    await save(OPERATOR, { heavy: true });
    expect(sent).toEqual(['draft.save']);
    expect(await db().auditEntry.count({ where: { action: 'draft.save' } })).toBe(2);
  });

  it('sends a download that a task made, and leaves no file behind', async () => {
    async function* body() {
      yield* ['run,step\n', new TextEncoder().encode('é,2\n')];
    }
    const download = operation(
      contract({ ...terms, id: 'new.file', route: 'GET /file', output: downloadSchema }),
      async () => ({ fileName: 'a.csv', mediaType: 'text/csv', body: body() }),
    );
    const file = await download(OPERATOR, {});
    expect(file).toMatchObject({ fileName: 'a.csv', size: 14 });
    expect(await text(file.body)).toBe('run,step\né,2\n');
    expect(readdirSync(dataPath('scratch'))).toEqual([]);
  });

  it('gives the API a large reply as a file of the same JSON, and a page the object', async () => {
    const [input, output] = [z.object({ length: z.number() }), z.object({ text: z.string() })];
    const read = operation(
      contract({ ...terms, id: 'new.text', route: 'GET /text', input, output }),
      async (_, { length }) => ({ text: 'é'.repeat(length) }),
    );
    const ask = (length: number | string) =>
      serveApi(
        [read],
        new Request(`http://localhost/api/v1/text?length=${length}`),
        async () => OPERATOR,
      );
    const [small, large] = [await ask(3), await ask(QUICK_SIZE)];
    expect(readdirSync(dataPath('scratch'))).toHaveLength(1);
    expect(large.headers.get('content-type')).toBe('application/json');
    expect(large.headers.has('content-disposition')).toBe(false);
    expect(await small.json()).toEqual({ text: 'ééé' });
    const warned = await (await ask(`${QUICK_SIZE}&lenght=3`)).json();
    expect(warned.warnings).toEqual([expect.stringContaining('lenght')]);
    expect(await large.json()).toEqual(await read(OPERATOR, { length: QUICK_SIZE }));
    expect(readdirSync(dataPath('scratch'))).toEqual([]);
  });

  it("makes one series of each live run's steps", async () => {
    const series: unknown[] = [];
    sendTasksTo(async (request) => ({ output: { output: series.push(request.series) } }));
    for (const [project, id, text] of ['p1a', 'p1b', 'p2a', 'q1a']) {
      await appendLiveSteps(OPERATOR, { project, id, steps: [{ role: 'agent', text }] });
    }
    expect(series[1]).toBe(series[0]);
    expect(new Set(series).size).toBe(3);
  });

  it('tells the pool whether a task only reads', async () => {
    const onlyReads: unknown[] = [];
    sendTasksTo(async (request) => ({ output: { output: onlyReads.push(request.onlyReads) } }));
    for (const route of ['GET /thing', 'POST /thing'] as const) {
      await operation(contract({ ...terms, id: 'new.thing', route }), async () => ({}))(
        OPERATOR,
        {},
      );
    }
    expect(onlyReads).toEqual([true, false]);
  });

  it('lists only real operations as quick, and every upload', () => {
    const contracts = ALL_OPERATIONS.map((each) => each.contract);
    expect(contracts.map(({ id }) => id)).toEqual(expect.arrayContaining([...QUICK_OPERATIONS]));
    expect(contracts.filter(({ id, upload }) => upload && !QUICK_OPERATIONS.has(id))).toEqual([]);
  });
});
