import { describe, expect, it } from 'vitest';
import { createDatabase } from '@/test/support/create-database';
import { appliedMigrations, migrate } from './migrate';
import { withConnection } from './postgres/connect';

const first = { name: '1_first', sql: 'CREATE TABLE a (id int)', checksum: 'a' };
const second = { name: '2_second', sql: 'CREATE TABLE b (id int)', checksum: 'b' };
const history = async (url: string) =>
  (await withConnection(url, appliedMigrations)).map(({ name }) => name);

describe('migrate', () => {
  it('applies each migration once when several processes start together', async () => {
    const url = await createDatabase('empty');
    await Promise.all([1, 2, 3, 4].map(() => migrate(url, [first, second])));
    expect(await history(url)).toEqual(['1_first', '2_second']);
  });

  it('leaves the old schema in place when any part of an upgrade fails', async () => {
    const url = await createDatabase('empty');
    await migrate(url, [first]);
    const broken = { name: '3_broken', sql: 'CREATE TABLE a (id int)', checksum: 'c' };
    await expect(migrate(url, [first, second, broken])).rejects.toThrow(/3_broken failed/);
    expect(await history(url)).toEqual(['1_first']);
  });

  it('refuses data from a newer version, and says how to go on', async () => {
    const url = await createDatabase('empty');
    await migrate(url, [first, second]);
    await expect(migrate(url, [first])).rejects.toThrow(/newer version.*2_second.*Upgrade/);
  });

  it('refuses a migration that was edited after it was applied', async () => {
    const url = await createDatabase('empty');
    await migrate(url, [first]);
    await expect(migrate(url, [{ ...first, checksum: 'z' }])).rejects.toThrow(/different/);
  });
});
