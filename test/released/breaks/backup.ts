import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import yauzl from 'yauzl';
import { sha256 } from '../client';

export interface Backup {
  /** Each cell is as Postgres's COPY wrote it. */
  tables: Record<string, Record<string, string | undefined>[]>;
  /** The digests of the stored files' bytes. */
  blobs: string[];
  sequences: { name: string; value: string }[];
}

async function unzip(file: string) {
  const zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(file, {
    autoClose: false,
  });
  const entries: yauzl.Entry[] = [];
  await new Promise((resolve, reject) =>
    zip
      .on('entry', (entry) => entries.push(entry))
      .on('end', resolve)
      .on('error', reject),
  );
  const files = new Map<string, Buffer>();
  for (const entry of entries) {
    const stream = await new Promise<NodeJS.ReadableStream>((resolve, reject) =>
      zip.openReadStream(entry, (error, opened) => (error ? reject(error) : resolve(opened))),
    );
    files.set(entry.fileName, await buffer(stream));
  }
  zip.close();
  return files;
}

/** Reads a backup without the product's own reader, whose faults it is meant to find. */
export async function readBackup(file: string): Promise<Backup> {
  const files = await unzip(file);
  const manifest: Pick<Backup, 'sequences'> & { tables: { name: string; columns: string[] }[] } =
    JSON.parse(String(files.get('manifest.json')));
  const tables = manifest.tables.map(({ name, columns }) => {
    const lines = String(files.get(`tables/${name}.tsv`))
      .split('\n')
      .slice(0, -1);
    const rows = lines.map((line) => line.split('\t').map((cell, at) => [columns[at], cell]));
    return [name, rows.map((cells) => Object.fromEntries(cells))];
  });
  const blobs = [...files]
    .filter(([name]) => name.startsWith('blobs/'))
    .map(([, bytes]) => sha256(bytes));
  return { tables: Object.fromEntries(tables), blobs, sequences: manifest.sequences };
}

/**
 * What the old backup holds and the new one lacks. `moved` names the tables, and the columns as
 * `Table.column`, that a migration rewrites or moves on purpose.
 */
export function lostData(old: Backup, now: Backup, moved: string[] = []): string[] {
  const rows = Object.entries(old.tables).flatMap(([table, was]) => {
    if (moved.includes(table) || was.length === 0) return [];
    const is = now.tables[table];
    if (!is) return [`The table ${table} is gone`];
    const columns = Object.keys(was[0]!).filter((name) => !moved.includes(`${table}.${name}`));
    const key = (row: (typeof was)[number]) => JSON.stringify(columns.map((name) => row[name]));
    const kept = new Set(is.map(key));
    const count = was.filter((row) => !kept.has(key(row))).length;
    const cells = (all: typeof was, name: string) =>
      all
        .map((row) => row[name])
        .sort()
        .join('\t');
    const differing = columns.filter((name) => cells(was, name) !== cells(is, name));
    return count
      ? [`${table} lacks ${count} of its rows (values differ in: ${differing.join(', ')})`]
      : [];
  });
  // A counter that fell back would hand out an id that a restored row has.
  const counters = old.sequences.filter(({ name, value }) => {
    if (moved.includes(name.replace(/_.*/, ''))) return false;
    return Number(now.sequences.find((one) => one.name === name)?.value ?? 0) < Number(value);
  });
  return [
    ...rows,
    ...old.blobs
      .filter((digest) => !now.blobs.includes(digest))
      .map((digest) => `The file ${digest} is gone`),
    ...counters.map(({ name }) => `The counter ${name} has fallen back`),
  ];
}
