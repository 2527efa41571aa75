import { z } from 'zod';
import { DIGEST } from '../blobs/blob-store';

/**
 * A backup is a zip file: this manifest, each table in the text format of COPY, which every
 * version of Postgres reads, and each blob under its digest. It holds no schema: the named
 * migrations make that again.
 */
export const MANIFEST_ENTRY = 'manifest.json';
export const BACKUP_FORMAT = 'faultline-backup';
export const BACKUP_VERSION = 1;

const digest = z.string().regex(DIGEST);

export const manifestSchema = z.object({
  format: z.literal(BACKUP_FORMAT),
  version: z.literal(BACKUP_VERSION),
  createdAt: z.string(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })),
  tables: z.array(
    z.object({ name: z.string(), columns: z.array(z.string()), rows: z.number(), digest }),
  ),
  sequences: z.array(z.object({ name: z.string(), value: z.string().regex(/^-?\d+$/) })),
  blobs: z.array(digest),
});
export type Manifest = z.infer<typeof manifestSchema>;

export const tableEntry = (name: string): string => `tables/${name}.tsv`;
export const blobEntry = (name: string): string => `blobs/${name}`;

export interface BackupSummary {
  createdAt: string;
  tables: number;
  rows: number;
  files: number;
}

export function summarise({ createdAt, tables, blobs }: Manifest): BackupSummary {
  const rows = tables.reduce((sum, table) => sum + table.rows, 0);
  return { createdAt, tables: tables.length, rows, files: blobs.length };
}
