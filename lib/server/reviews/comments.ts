import type { ShownComment, StepComment } from '@/lib/core/api/comments';
import * as contracts from '@/lib/core/api/comments';
import type { StoredDraft } from '@/lib/core/api/draft-fields';
import { Refusal } from '@/lib/core/errors';
import { sameData } from '@/lib/core/json';
import { findRun } from '../labels/find-run';
import { withLetters } from '../labels/run-labels';
import {
  labelsOn,
  othersComments,
  ownComments,
  UNFILTERED,
  type RunRow,
} from '../labels/visibility';
import { requireUser, type ProjectContext } from '../platform/context';
import { json, type Row } from '../platform/db';
import { checkSender, checkVersion } from '../platform/drafts';
import { operation } from '../platform/operation';

/*
 * A comment has no Post button: it is saved as it is typed, with a version as a draft has. So none
 * can be left unposted when its author submits and moves on.
 */

async function readOwn(ctx: ProjectContext, run: RunRow): Promise<StoredDraft<StepComment[]>> {
  const [row] = await labelsOn(ctx.db, ownComments(ctx), [run.id]);
  return {
    draft: contracts.commentListSchema.parse(row?.content ?? []),
    user: requireUser(ctx).id,
    version: row?.version ?? 0,
    tab: row?.tab ?? null,
    submitted: false,
  };
}

async function readOthers(ctx: ProjectContext, run: RunRow): Promise<ShownComment[]> {
  const rows = await ctx.db.$queryRaw<(Row.StepComments & { name: string; assigned: boolean })[]>`
    SELECT c.*, u.name, EXISTS (
      SELECT 1 FROM "Assignment" WHERE "runId" = c."runId" AND "userId" = c."userId") AS assigned
    FROM ${othersComments(ctx)} c JOIN "User" u ON u.id = c."userId" WHERE c."runId" = ${run.id}`;
  if (rows.length === 0) return [];

  const reviewers = await labelsOn(ctx.db, UNFILTERED.whoReviewed, [run.id]);
  const letters = new Map(
    withLetters(ctx.project, run, reviewers).map(({ userId, letter }) => [userId, letter]),
  );
  function authorOf({ userId, name, assigned }: (typeof rows)[number]): string {
    if (letters.has(userId)) return `Reviewer ${letters.get(userId)}`;
    // Naming someone who skipped the run would narrow down who its reviewers are.
    return assigned ? 'An annotator' : name;
  }
  // The order in which they were written could also tell who is who.
  return rows
    .flatMap((row) =>
      contracts.commentListSchema
        .parse(row.content)
        .map((each) => ({ ...each, by: authorOf(row) })),
    )
    .filter(({ text }) => text.trim())
    .sort((a, b) => a.step - b.step || a.by.localeCompare(b.by) || a.text.localeCompare(b.text));
}

export const getComments = operation(contracts.getComments, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  const { draft, ...state } = await readOwn(ctx, run);
  return { yours: { ...state, comments: draft }, others: await readOthers(ctx, run) };
});

export const saveComments = operation(contracts.saveComments, async (ctx, input) => {
  const { comments, sender } = input;
  checkSender(ctx, sender);
  const run = await findRun(ctx, input.run);
  const outside = comments.find(({ step }) => step > run.stepCount);
  if (outside) {
    const message = `Step ${outside.step} is outside this run, which has ${run.stepCount}.`;
    throw new Refusal('invalid', message);
  }
  const key = { runId: run.id, userId: requireUser(ctx).id };
  // This holds the row until the transaction ends, so that two tabs' saves take turns.
  await ctx.db.$executeRaw`
    INSERT INTO "StepComments" AS c ("runId", "userId") VALUES (${key.runId}, ${key.userId})
    ON CONFLICT ("runId", "userId") DO UPDATE SET version = c.version`;
  const stored = await readOwn(ctx, run);
  checkVersion(stored, input.baseVersion);
  await ctx.audit({ runId: run.id });
  if (sameData(comments, stored.draft)) return { version: stored.version };

  const version = stored.version + 1;
  const data = { content: json(comments), version, tab: sender?.tab ?? null };
  await ctx.db.stepComments.updateMany({ where: key, data });
  return { version };
});
