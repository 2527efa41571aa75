import type { Db } from './db';

export interface AuditFacts {
  action: string;
  projectId?: number | null;
  runId?: number;
  userId?: string | null;
  /** Ids, counts and settings. Never the content of a label, a trace or a secret. */
  detail?: object;
}

export async function writeAudit(db: Db, facts: AuditFacts): Promise<void> {
  const { action, projectId = null, runId = null, userId = null, detail } = facts;
  await db.$executeRaw`
    INSERT INTO "AuditEntry" (action, "projectId", "runId", "userId", detail, "createdAt")
    VALUES (${action}, ${projectId}, ${runId}, ${userId},
      ${detail ? JSON.stringify(detail) : null}::jsonb, clock_timestamp())`;
}
