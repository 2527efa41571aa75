import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { z } from 'zod';
import { contract, done, downloadSchema } from '@/lib/core/api/contract';
import { Refusal } from '@/lib/core/errors';
import { ALL_OPERATIONS } from '../../serve/all-operations';
import { ANONYMOUS, OPERATOR } from '../context';
import { dataPath } from '../data-folder';
import { db } from '../db';
import { operation } from '../operation';
import { answerTask, leaveWebProcess, sendTasksTo, type SendTask } from './define-task';
import { QUICK_OPERATIONS } from './quick-operations';

let sent: string[] = [];

/** While it answers, this process plays the task process. */
const send: SendTask = async (request) => {
  sent.push(request.name);
  sendTasksTo(undefined);
  const reply = await answerTask(structuredClone(request));
  sendTasksTo(send);
  return structuredClone(reply);
};

beforeEach(() => {
  sent = [];
  sendTasksTo(send);
});
afterEach(() => sendTasksTo(undefined));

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

  it('lists only real operations as quick, and every upload', () => {
    const contracts = ALL_OPERATIONS.map((each) => each.contract);
    expect(contracts.map(({ id }) => id)).toEqual(expect.arrayContaining([...QUICK_OPERATIONS]));
    expect(contracts.filter(({ id, upload }) => upload && !QUICK_OPERATIONS.has(id))).toEqual([]);
  });
});
