import pg from 'pg';

const quoted = pg.escapeIdentifier;

/** Every blob that the app can serve. Backups run this on older schemas too. */
const NAMED = `
  SELECT digest FROM "Image"
  UNION SELECT digest FROM "ImportFile"
  UNION SELECT jsonb_path_query(manifest, '$.files[*].sha256') #>> '{}' FROM "Release"`;

/** A step's image is served only through an "Image" row, and the other two only record a digest. */
const NOT_REFERENCES = ['Step.parts', 'AuditEntry.detail', 'DroppedBlob.digest'];

/** The blobs that an image, an original file or a release names: all of them, or those `among` some. */
export async function namedBlobs(client: pg.ClientBase, among?: string[]): Promise<Set<string>> {
  const { rows } = await client.query<{ digest: string }>(
    `SELECT digest FROM (${NAMED}) named WHERE $1::text[] IS NULL OR digest = ANY($1)`,
    [among],
  );
  return new Set(rows.map(({ digest }) => digest));
}

/**
 * Those of `digests` that appear anywhere in the database. It takes the columns from the catalogue,
 * so a kind of reference that a later schema adds keeps its blobs without anyone listing it.
 */
export async function mentionedBlobs(
  client: pg.ClientBase,
  digests: string[],
): Promise<Set<string>> {
  const { rows: tables } = await client.query<{ name: string; columns: string[] }>(
    `SELECT relname::text AS name, array_agg(attname::text) AS columns
     FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid JOIN pg_type ON pg_type.oid = atttypid
     WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'
       AND attnum > 0 AND NOT attisdropped
       AND typcategory NOT IN ('B', 'D', 'E', 'N') AND typname <> 'tsvector'
       AND relname || '.' || attname <> ALL($1)
     GROUP BY relname ORDER BY relname`,
    [NOT_REFERENCES],
  );
  const mentioned = new Set<string>();
  for (const { name, columns } of tables) {
    const { rows } = await client.query<{ digest: string }>(
      `SELECT DISTINCT found[1] AS digest
       FROM ${quoted(name)} t,
         regexp_matches(concat_ws(' ', ${columns.map((column) => `t.${quoted(column)}`).join(', ')}),
           '[0-9a-f]{64}', 'g') found
       WHERE found[1] IN (SELECT unnest($1::text[]))`,
      [digests],
    );
    for (const { digest } of rows) mentioned.add(digest);
  }
  return mentioned;
}
