import { labelSchema, type Label } from '@/lib/core/labels/label';
import { readConstraints } from '@/lib/core/constraints/parse';
import { sameData } from '@/lib/core/json';
import { ruleEvidence } from '@/lib/eval/diagnosis/rule-evidence';
import { loadBlindRun } from '../diagnosis/evidence';
import type { RunRow } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';
import { leaveWebProcess } from '../platform/tasks/define-task';
import { latestConstraints } from '../projects/current-constraints';

/** The suggestion of an assisted assignment that has not been opened yet. */
const NOT_WORKED_OUT = {};

/**
 * What to store as a new assignment's suggestion. A random share are assisted, and stay so even if
 * the method finds nothing, so that assisted and unassisted reviews cover the same kinds of run.
 */
export function drawSuggestion({ project }: ProjectContext): typeof NOT_WORKED_OUT | undefined {
  return Math.random() < project.policy.assistShare ? NOT_WORKED_OUT : undefined;
}

/** The first call reads the whole run, so make it with no lock held. Later ones give the same label. */
export async function suggestionOn(
  { db, project }: ProjectContext,
  held: Row.Assignment,
  run: RunRow,
): Promise<Label | null> {
  if (!sameData(held.suggestion, NOT_WORKED_OUT)) {
    return labelSchema.nullable().parse(held.suggestion);
  }
  const { text } = await latestConstraints(db, project.id);
  // A project's own constraints can be slow even on a short run.
  if (text) leaveWebProcess();
  const evidence = ruleEvidence(await loadBlindRun(db, run), readConstraints(text));
  const label = JSON.stringify(evidence[project.policy.assistMethod]);
  // Another tab may have stored one meanwhile.
  const [stored] = await db.$queryRaw<{ suggestion: unknown }[]>`
    UPDATE "Assignment" SET suggestion = CASE suggestion
      WHEN ${JSON.stringify(NOT_WORKED_OUT)}::jsonb THEN ${label}::jsonb ELSE suggestion END
    WHERE id = ${held.id} RETURNING suggestion`;
  return labelSchema.nullable().parse(stored?.suggestion ?? null);
}
