import { json, type Db } from './db';

export interface AuditFacts {
  action: string;
  projectId?: number | null;
  runId?: number;
  userId?: string | null;
  /** Ids, counts and settings. Never the content of a label, a trace or a secret. */
  detail?: object;
}

export async function writeAudit(db: Db, { detail, ...facts }: AuditFacts): Promise<void> {
  await db.auditEntry.createMany({ data: { ...facts, detail: detail && json(detail) } });
}
