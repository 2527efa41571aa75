import { listTables, quoted } from '@/lib/server/platform/backup/catalogue';
import { withConnection } from '@/lib/server/platform/database/postgres/connect';

/** Every row of every table, as sorted JSON, for comparing two databases. */
export function tableContents(url: string) {
  return withConnection(url, async (client) => {
    const contents: Record<string, string[]> = {};
    for (const { name } of await listTables(client)) {
      const { rows } = await client.query(`SELECT to_jsonb(t)::text AS row FROM ${quoted(name)} t`);
      contents[name] = rows.map(({ row }) => row).sort();
    }
    return contents;
  });
}
