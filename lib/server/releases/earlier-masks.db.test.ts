import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { NO_REDACTION } from '@/lib/core/release/scan';
import { createDatabase } from '@/test/support/create-database';
import { migrate, readMigrations } from '../platform/database/migrate';
import { withConnection } from '../platform/database/postgres/connect';
import { valueId, withRedaction } from './masking/masks';

it('takes over the masks of releases that were cut before masks were kept', async () => {
  const url = await createDatabase('empty');
  const all = readMigrations();
  await migrate(url, all.slice(0, 1));
  const rows = readFileSync('test/fixtures/first-schema/data.sql', 'utf8');
  await withConnection(url, (client) => client.query(rows));
  const upTo = all.findIndex(({ name }) => name.endsWith('_masks_and_withdrawal'));
  await migrate(url, all.slice(0, upTo));

  const picked = valueId('ann@example.org');
  const redactions = [
    { kinds: ['email' as const], hits: [picked], keep: ['older'], texts: ['José Núñez'] },
    { kinds: ['email' as const], hits: [], keep: ['newer'], texts: ['José Núñez', 'Falcon'] },
    NO_REDACTION,
  ];
  await withConnection(url, async (client) => {
    for (const [index, redact] of redactions.entries()) {
      await client.query(
        `WITH job AS (
           INSERT INTO "Job" (id, "projectId", kind, input)
           SELECT $1, min(id), 'release', $2 FROM "Project" RETURNING id, "projectId")
         INSERT INTO "Release" (id, "projectId", name, "jobId", digest, "createdAt")
         SELECT id, "projectId", id, id, id, to_timestamp($3) FROM job`,
        [`earlier-${index}`, { redact }, index],
      );
    }
  });

  await migrate(url);
  const stored = await withConnection(url, (client) =>
    client.query('SELECT origin, key, kind, value, keep FROM "Mask"'),
  );
  expect(stored.rows).toHaveLength(4);
  expect(stored.rows).toEqual(expect.arrayContaining(redactions.reduce(withRedaction, [])));
});
