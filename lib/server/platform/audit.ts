import { sameData } from '@/lib/core/json';
import type { Db } from './db';

export interface AuditFacts {
  action: string;
  projectId?: number | null;
  runId?: number;
  userId?: string | null;
  /** Ids, counts, settings and reasons. Never the content of a label, a trace or a secret. */
  detail?: object;
}

/**
 * The detail of a change of settings: each new value that differs, and under `was` the old one.
 * Only the keys of `after` are read, so `before` may be a whole row that also holds secrets.
 */
export function oldAndNew<T extends object>(before: T, after: Partial<T>): object {
  const keys = (Object.keys(after) as (keyof T)[]).filter(
    (key) => after[key] !== undefined && !sameData(before[key], after[key]),
  );
  const values = (from: Partial<T>): object =>
    Object.fromEntries(keys.map((key) => [key, from[key] ?? null]));
  return { ...values(after), was: values(before) };
}

export async function writeAudit(db: Db, facts: AuditFacts): Promise<void> {
  const { action, projectId = null, runId = null, userId = null, detail } = facts;
  await db.$executeRaw`
    INSERT INTO "AuditEntry" (action, "projectId", "runId", "userId", detail, "createdAt")
    VALUES (${action}, ${projectId}, ${runId}, ${userId},
      ${detail ? JSON.stringify(detail) : null}::jsonb, clock_timestamp())`;
}
