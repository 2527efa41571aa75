import pg from 'pg';

export type Table = { name: string; columns: string[] };

export const quoted = pg.escapeIdentifier;

/** Text that reads the same on any server, and no time limit meant for ordinary queries. */
export const PORTABLE_SESSION = `SET DateStyle = ISO; SET IntervalStyle = postgres; SET TimeZone = UTC;
  SET extra_float_digits = 3; SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0`;

export function copyTarget({ name, columns }: Table): string {
  return `${quoted(name)} (${columns.map(quoted).join(', ')})`;
}

/** Faultline's tables, without their generated columns. */
export async function listTables(client: pg.ClientBase): Promise<Table[]> {
  const { rows } = await client.query<Table>(
    `SELECT relname::text AS name, array_agg(attname::text ORDER BY attnum) AS columns
     FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
     WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'
       AND relname <> '_prisma_migrations'
       AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
       AND pg_class.oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
     GROUP BY relname ORDER BY relname`,
  );
  return rows;
}

/** Whether any migration has ever run on this database. */
export async function hasHistory(client: pg.ClientBase): Promise<boolean> {
  const { rowCount } = await client.query(
    `SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL`,
  );
  return rowCount === 1;
}

/** Drops what migrations make. It needs no right over the schema itself, and spares extensions. */
export async function dropSchemaObjects(client: pg.ClientBase): Promise<void> {
  const { rows } = await client.query<{ target: string }>(
    `SELECT target FROM (
       SELECT oid, relnamespace AS schema, relowner AS owner,
              CASE relkind WHEN 'r' THEN 'TABLE' ELSE 'SEQUENCE' END || ' IF EXISTS ' || oid::regclass AS target
         FROM pg_class WHERE relkind IN ('r', 'S')
       UNION ALL SELECT oid, typnamespace, typowner, 'TYPE IF EXISTS ' || oid::regtype FROM pg_type WHERE typtype = 'e'
       UNION ALL SELECT oid, pronamespace, proowner, 'ROUTINE IF EXISTS ' || oid::regprocedure FROM pg_proc
     ) AS objects
     WHERE schema = current_schema()::regnamespace AND pg_has_role(owner, 'USAGE')
       AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')`,
  );
  for (const { target } of rows) await client.query(`DROP ${target} CASCADE`);
}

/** Lets `load` fill tables in any order. Putting the foreign keys back checks every row. */
export async function withoutKeysAndTriggers(
  client: pg.ClientBase,
  tables: Table[],
  load: () => Promise<void>,
): Promise<void> {
  const { rows: keys } = await client.query<{ owner: string; name: string; definition: string }>(
    `SELECT conrelid::regclass::text AS owner, conname AS name, pg_get_constraintdef(oid) AS definition
     FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`,
  );
  const setTriggers = async (state: 'ENABLE' | 'DISABLE') => {
    for (const { name } of tables)
      await client.query(`ALTER TABLE ${quoted(name)} ${state} TRIGGER USER`);
  };
  for (const { owner, name } of keys) {
    await client.query(`ALTER TABLE ${owner} DROP CONSTRAINT ${quoted(name)}`);
  }
  await setTriggers('DISABLE');
  await load();
  await setTriggers('ENABLE');
  for (const { owner, name, definition } of keys) {
    await client.query(`ALTER TABLE ${owner} ADD CONSTRAINT ${quoted(name)} ${definition}`);
  }
}
