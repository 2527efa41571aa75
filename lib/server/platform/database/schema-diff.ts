import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from '@prisma/driver-adapter-utils';
import pg from 'pg';
import { appRoot } from '../data-folder';
import { migrate } from './migrate';
import { startScratchPostgres } from './postgres/private-postgres';
import { clientSettings } from './postgres/settings';

type Engine = typeof import('@prisma/schema-engine-wasm');

/** Prisma's native schema engine is a download; its WebAssembly build comes from the registry. */
async function loadEngine(): Promise<Engine> {
  const glueFile = createRequire(import.meta.url).resolve(
    '@prisma/schema-engine-wasm/schema_engine_bg',
  );
  const glue = await import(glueFile);
  const { instance } = await WebAssembly.instantiate(
    readFileSync(glueFile.replace(/js$/, 'wasm')),
    { './schema_engine_bg.js': glue },
  );
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return glue;
}

/** The catalogue has columns of type "char", which adapter-pg rejects: pass them through as text. */
function catalogueAdapter(pool: pg.Pool): PrismaPg {
  const charColumns = new WeakSet<object>();
  const fieldsOf = new Map<string, pg.FieldDef[]>();
  const query = pool.query.bind(pool);
  Object.assign(pool, {
    async query(config: pg.QueryConfig) {
      const result = await query(config);
      for (const field of result.fields) {
        if (field.dataTypeID !== pg.types.builtins.CHAR) continue;
        field.dataTypeID = pg.types.builtins.TEXT;
        charColumns.add(field);
      }
      fieldsOf.set(config.text, result.fields);
      return result;
    },
  });
  const factory = new PrismaPg(pool);
  const connect = factory.connect.bind(factory);
  factory.connect = async () => {
    const adapter = await connect();
    const queryRaw = adapter.queryRaw.bind(adapter);
    adapter.queryRaw = async (request) => {
      const result = await queryRaw(request);
      fieldsOf.get(request.sql)?.forEach((field, index) => {
        if (charColumns.has(field)) result.columnTypes[index] = ColumnTypeEnum.Character;
      });
      return result;
    };
    return adapter;
  };
  return factory;
}

export function schemaFiles(): { path: string; content: string }[] {
  const folder = path.join(appRoot(), 'prisma');
  return readdirSync(folder)
    .filter((name) => name.endsWith('.prisma'))
    .map((name) => ({ path: name, content: readFileSync(path.join(folder, name), 'utf8') }));
}

/** The SQL that takes the migrations' result to the Prisma schema, or null when they agree. */
export async function schemaDiff(files = schemaFiles()): Promise<string | null> {
  const scratch = await startScratchPostgres();
  const pool = new pg.Pool(clientSettings(scratch.url));
  try {
    await migrate(scratch.url);
    const { SchemaEngine } = await loadEngine();
    const engine = await SchemaEngine.new(
      { datamodels: files.map((file) => [file.path, file.content]) },
      () => undefined,
      bindMigrationAwareSqlAdapterFactory(catalogueAdapter(pool)),
    );
    const { exitCode, stdout } = await engine.diff({
      from: { tag: 'schemaDatasource', files, configDir: appRoot() },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    });
    return exitCode === 0 ? null : (stdout ?? '');
  } finally {
    await pool.end();
    await scratch.stop();
  }
}
