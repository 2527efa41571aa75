import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { describe, expect, it } from 'vitest';
import { db, pool, transaction } from '../db';
import { probePort } from '../free-port';
import { errorResponse } from '../http/responses';
import { describeError } from '../log';
import { outageRefusal } from './outage';

const failureOf = (work: Promise<unknown>) =>
  work.then(
    () => expect.unreachable(),
    (error: unknown) => error,
  );

async function expectOutage(error: unknown, message: RegExp) {
  const response = errorResponse(error);
  expect(response.status).toBe(503);
  expect((await response.json()).error.message).toMatch(message);
}

describe('an outage', () => {
  it.skipIf(!existsSync('/dev/full'))('is named when a file meets a full disk', async () => {
    await expectOutage(await failureOf(writeFile('/dev/full', 'x')), /disk is full/);
  });

  it('is named when Postgres reports a full disk', async () => {
    await pool().query(`
      CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
      CREATE TRIGGER no_room BEFORE INSERT ON "Job" EXECUTE FUNCTION no_room()`);
    const write = db().job.create({ data: { kind: 'test', input: {} } });
    await expectOutage(await failureOf(write), /disk is full/);
  });

  it('is named when the connection is cut in mid-transaction', async () => {
    const cut = transaction((tx) => tx.$executeRaw`SELECT pg_terminate_backend(pg_backend_pid())`);
    await expectOutage(await failureOf(cut), /database is not answering/);
  });

  it('is not blamed when some other server refuses a connection', async () => {
    expect(
      outageRefusal(await failureOf(fetch(`http://127.0.0.1:${await probePort()}`))),
    ).toBeNull();
  });

  it('is not blamed for a faulty query, whose text stays out of the log', async () => {
    const error = await failureOf(db().$queryRaw`SELECT ${'trace text\n    at home'}::text::int`);
    expect(String(error)).toContain('trace text');
    expect(outageRefusal(error)).toBeNull();
    expect(JSON.stringify(describeError(error))).not.toMatch(/trace text|home"/);
  });
});
