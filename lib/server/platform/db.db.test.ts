import { afterAll, expect, it } from 'vitest';
import { POOL_SIZES } from './database/connection-budget';
import { configurePool, db, disconnect, transaction, type Db } from './db';

async function usePool(oneAtATime: boolean) {
  await disconnect();
  configurePool({ size: POOL_SIZES.usual, oneAtATime });
}
afterAll(() => usePool(false));

async function backend(client: Db) {
  const [row] = await client.$queryRaw<{ pid: number }[]>`SELECT pg_backend_pid() AS pid`;
  return row!.pid;
}
const backendsOfThree = async () => new Set(await Promise.all([1, 2, 3].map(() => backend(db()))));

it('can send queries one at a time, also after a failure and beside a transaction', async () => {
  await usePool(false);
  expect((await backendsOfThree()).size).toBeGreaterThan(1);

  await usePool(true);
  await expect(db().$queryRaw`SELECT 1 / 0`).rejects.toThrow('division by zero');
  expect((await backendsOfThree()).size).toBe(1);
  await transaction(async (tx) => expect(await backend(db())).not.toBe(await backend(tx)));
});
