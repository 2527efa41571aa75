import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import { createDatabase } from './create-database';

const folder = mkdtempSync(path.join(tmpdir(), 'faultline-test-'));
process.env.FAULTLINE_DATA = folder;
process.env.DATABASE_URL = await createDatabase('migrated');
process.env.NEXTAUTH_SECRET = crypto.randomUUID();
process.env.FAULTLINE_LOG_LEVEL ??= 'error';
delete process.env.FAULTLINE_S3_BUCKET;
delete process.env.FAULTLINE_DIRECT_DATABASE_URL;

afterAll(() => rmSync(folder, { recursive: true, force: true }));
