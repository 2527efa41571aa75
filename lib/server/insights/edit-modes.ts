// People's edits to failure modes. They are kept apart from the signs, so reading the runs again
// leaves them standing. The audit log names no mode and no run, since blind leads read it.
import { randomUUID } from 'node:crypto';
import * as contracts from '@/lib/core/api/modes';
import { appendConstraints, readConstraints } from '@/lib/core/constraints/parse';
import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { modeConstraint } from '@/lib/eval/insights/mode-constraint';
import {
  countedInModesSql,
  modeParts,
  modesOf,
  projectRunIds,
  shownOf,
} from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { Prisma } from '../platform/db';
import { readDraft, writeDraft } from '../platform/drafts';
import { operation } from '../platform/operation';
import { projectPlace } from '../projects/drafts';
import { findMode, modeNamer, type NamedMode } from './mode-names';
import { modeId } from './store-signs';

const OK = { ok: true as const };
/** Edits take turns: two merges at once could each point at the other's mode. */
const IN_TURN = { lock: 'turn' } as const;

/** A mode that rules found has no row until it is edited. */
async function changeMode(
  { db, project }: ProjectContext,
  id: string,
  data: { mergedInto?: string | null; name?: string; namedFrom?: number[]; usesGrading?: boolean },
): Promise<void> {
  await db.mode.upsert({
    where: { projectId_id: { projectId: project.id, id } },
    create: { projectId: project.id, id, origin: 'rules', ...data },
    update: data,
    select: { id: true },
  });
}

/** Whoever cannot read a mode's name must not write over it or delete it. */
async function findReadable(ctx: ProjectContext, id: string): Promise<NamedMode> {
  const found = await findMode(ctx, id);
  const mode = (await modeNamer(ctx, [found.id]))(found.id);
  if (!mode.nameHidden) return mode;
  throw new Refusal('conflict', 'This mode was named from runs that are hidden from you.');
}

/** A name that a person gives may draw on every run of the mode that they can see. */
async function giveName(
  ctx: ProjectContext,
  id: string,
  name: string,
  description = '',
): Promise<void> {
  const [seen] = await ctx.db.$queryRaw<[{ namedFrom: number[]; usesGrading: boolean }]>`
    SELECT coalesce(array_agg(DISTINCT "runId"), '{}') AS "namedFrom",
      coalesce(bool_or("usesGrading"), FALSE) AS "usesGrading"
    FROM ${modeParts(ctx)} p WHERE mode = ${id}`;
  const [before] = await ctx.db.$queryRaw<(typeof seen)[]>`
    SELECT "namedFrom", "usesGrading" FROM ${modesOf(ctx)} m WHERE id = ${id}`;
  const names = {
    name,
    description: description || null,
    // The new words may keep some of the old.
    namedFrom: [...new Set([...seen.namedFrom, ...(before?.namedFrom ?? [])])],
    usesGrading: seen.usesGrading || before?.usesGrading,
  };
  await changeMode(ctx, id, names);
}

export const renameMode = operation(
  contracts.renameMode,
  async (ctx, input) => {
    const { id } = await findReadable(ctx, input.modeId);
    await giveName(ctx, id, input.name, input.description);
    await ctx.audit({});
    return OK;
  },
  IN_TURN,
);

export const mergeMode = operation(
  contracts.mergeMode,
  async (ctx, input) => {
    const { id } = await findMode(ctx, input.modeId);
    if (input.into === null) {
      await changeMode(ctx, input.modeId, { mergedInto: null });
    } else {
      const { id: mergedInto } = await findMode(ctx, input.into);
      if (mergedInto === id) throw new Refusal('conflict', 'These are one mode already.');
      const where = { projectId: ctx.project.id, mergedInto: id };
      await ctx.db.mode.updateMany({ where, data: { mergedInto } });
      await changeMode(ctx, id, { mergedInto });
    }
    await ctx.audit({ detail: { undone: input.into === null } });
    return OK;
  },
  IN_TURN,
);

export const removeMode = operation(
  contracts.removeMode,
  async (ctx, input) => {
    const { id, origin } = await findReadable(ctx, input.modeId);
    if (id !== input.modeId) throw new Refusal('conflict', 'Undo the merge of this mode first.');
    if (origin === 'rules') {
      throw new Refusal(
        'conflict',
        'Rules would find this mode again. Merge it, or remove its runs.',
      );
    }
    const projectId = ctx.project.id;
    await ctx.db.mode.updateMany({
      where: { projectId, mergedInto: id },
      data: { mergedInto: null },
    });
    await ctx.db.modeChoice.deleteMany({ where: { mode: id, run: { projectId } } });
    await ctx.db.mode.deleteMany({ where: { projectId, id } });
    await ctx.audit({});
    return OK;
  },
  IN_TURN,
);

async function findCountedRuns(ctx: ProjectContext, digests: string[]): Promise<number[]> {
  const chosen = Prisma.sql`r.digest = ANY(${digests}::text[]) AND ${countedInModesSql(ctx)}`;
  const ids = await projectRunIds(ctx, chosen);
  const missing = new Set(digests).size - ids.length;
  if (!missing) return ids;
  throw new Refusal(
    'not_found',
    `Nothing was changed: ${plural(missing, 'run')} of those chosen cannot be counted in failure modes. A run must be in this project, and not hidden from you.`,
  );
}

export const moveModeRuns = operation(
  contracts.moveModeRuns,
  async (ctx, input) => {
    const { db, project } = ctx;
    const { name } = input;
    if (input.to && name) throw new Refusal('invalid', 'Give a mode or a new name, not both.');
    if (!input.from && !input.to && !name) throw new Refusal('invalid', 'Name a mode to change.');
    const runIds = await findCountedRuns(ctx, input.runs);
    const from = input.from ? (await findMode(ctx, input.from)).id : null;
    const target = input.to ? await findMode(ctx, input.to) : null;
    const to = name ? modeId(randomUUID()) : (target?.id ?? null);
    if (to === from) throw new Refusal('conflict', 'These runs are in that mode already.');

    if (target) {
      // A run that was taken out goes back to where it was, with its step.
      await db.$executeRaw`
      UPDATE "ModeChoice" SET belongs = TRUE WHERE ("runId", mode) IN (
        SELECT "runId", mode FROM ${shownOf(ctx, 'ModeChoice')} c
        WHERE "runId" = ANY(${runIds}::int[]) AND mode = ANY(${[target.id, ...target.parts]}::text[]))`;
    }
    if (to) {
      await db.$executeRaw`
      INSERT INTO "ModeChoice" ("runId", mode, belongs, step, "usesGrading")
      SELECT id, ${to}, TRUE, min(p.step), coalesce(bool_or(p."usesGrading"), FALSE)
      FROM unnest(${runIds}::int[]) id
      LEFT JOIN ${modeParts(ctx)} p ON p."runId" = id AND p.mode = ${from}
      WHERE id NOT IN (SELECT "runId" FROM ${modeParts(ctx)} held WHERE mode = ${to}) GROUP BY id
      ON CONFLICT ("runId", mode) DO UPDATE
        SET belongs = TRUE, step = excluded.step, "usesGrading" = excluded."usesGrading"`;
    }
    if (to && name) {
      await db.mode.create({ data: { projectId: project.id, id: to, origin: 'person' } });
      await giveName(ctx, to, name);
    }
    await db.$executeRaw`
    INSERT INTO "ModeChoice" ("runId", mode, belongs, step, "usesGrading")
    SELECT "runId", part, FALSE, min(step), bool_or("usesGrading") FROM ${modeParts(ctx)} p
    WHERE mode = ${from} AND "runId" = ANY(${runIds}::int[]) GROUP BY 1, 2
    ON CONFLICT ("runId", mode) DO UPDATE SET belongs = FALSE`;
    await ctx.audit({});
    return { to };
  },
  IN_TURN,
);

export const draftModeConstraint = operation(contracts.draftModeConstraint, async (ctx, input) => {
  const { id } = await findMode(ctx, input.modeId);
  const mode = (await modeNamer(ctx, [id]))(id);
  const { constraint, why } = modeConstraint({ ...mode, key: mode.sign?.key });
  if (!constraint) throw new Refusal('conflict', why);
  const place = await projectPlace(ctx, 'constraints');
  const { draft, version } = await readDraft(ctx, place);
  if (!readConstraints(draft.text).constraints.some((each) => each.id === constraint.id)) {
    const text = appendConstraints(draft.text, [constraint], 'Made from a failure mode.');
    await writeDraft(ctx, place, { draft: { ...draft, text }, baseVersion: version });
  }
  await ctx.audit({});
  return OK;
});
