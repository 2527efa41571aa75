import * as contracts from '@/lib/core/api/releases';
import { Refusal } from '@/lib/core/errors';
import {
  maskOriginSchema,
  scanKindSchema,
  type MaskView,
  type Redaction,
} from '@/lib/core/release/scan';
import { storableData } from '@/lib/core/trace/text';
import type { Db, Row } from '../platform/db';
import { operation } from '../platform/operation';
import { withRedaction, type Mask, type Person } from './masking/masks';
import { preview } from './masking/scan';

/** The masks that a lead chose. The others follow from these, or from who the members are. */
const CHOSEN = { origin: { in: ['kind', 'typed', 'picked'] } };

function toMask({ origin, key, kind, value, keep }: Row.Mask): Mask {
  return {
    origin: maskOriginSchema.parse(origin),
    kind: scanKindSchema.nullable().parse(kind),
    ...{ key, value, keep },
  };
}

export async function projectMasks(db: Db, projectId: number): Promise<Mask[]> {
  return (await db.mask.findMany({ where: { projectId }, orderBy: { id: 'asc' } })).map(toMask);
}

export async function viewMasks(db: Db, projectId: number): Promise<MaskView[]> {
  const rows = await db.mask.findMany({ where: { projectId, ...CHOSEN }, orderBy: { id: 'asc' } });
  return rows.map((row) => {
    const { origin, kind, value, keep } = toMask(row);
    const shown = value && preview({ kind: kind ?? 'password', value });
    return { id: row.id, origin, kind, preview: shown, exceptions: keep.length };
  });
}

/** Someone who has left the project still has reviews in it. */
export function projectPeople(db: Db, projectId: number): Promise<Person[]> {
  const OR = ['members', 'reviews', 'rulings'].map((key) => ({ [key]: { some: { projectId } } }));
  return db.user.findMany({ where: { OR }, select: { name: true, email: true } });
}

async function storeMasks(db: Db, projectId: number, masks: Mask[]): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "Mask" ("projectId", origin, key, kind, value, keep)
    SELECT ${projectId}::int, origin, key, kind, value, keep
    FROM jsonb_to_recordset(${JSON.stringify(storableData(masks))}::jsonb)
      AS given(origin text, key text, kind text, value text, keep text[])
    ON CONFLICT ("projectId", origin, key) DO UPDATE SET keep = excluded.keep,
      kind = coalesce(excluded.kind, "Mask".kind), value = coalesce(excluded.value, "Mask".value)`;
}

/** Adds a lead's choices. Gives the number of masked values that `keep` took off. */
export async function addMasks(db: Db, projectId: number, redaction: Redaction): Promise<number> {
  await storeMasks(db, projectId, withRedaction([], redaction));
  const where = { projectId, origin: 'found', key: { in: redaction.keep } };
  return (await db.mask.deleteMany({ where })).count;
}

/**
 * Keeps the values that a release masked, since a later scan may no longer find them. A mask that
 * a lead removed or changed while it was being cut is not brought back.
 */
export async function keepMaskedValues(db: Db, projectId: number, used: Mask[]): Promise<void> {
  const standing = await projectMasks(db, projectId);
  const ids = new Set(
    standing.flatMap(({ origin, key, keep }) => [
      `${origin} ${key}`,
      ...keep.map((id) => `keep ${id}`),
    ]),
  );
  const stands = ({ origin, key, kind }: Mask): boolean =>
    origin === 'member' ||
    (origin === 'picked' && ids.has(`picked ${key}`)) ||
    (origin === 'found' && ids.has(`kind ${kind}`) && !ids.has(`keep ${key}`));
  await storeMasks(db, projectId, used.filter(stands));
}

export const removeMask = operation(contracts.removeMask, async (ctx, input) => {
  const projectId = ctx.project.id;
  const mask = await ctx.db.mask.findFirst({ where: { id: input.mask, projectId, ...CHOSEN } });
  if (!mask) throw new Refusal('not_found', `This project has no mask ${input.mask}.`);
  const { id, origin, kind } = mask;
  const found = origin === 'kind' ? [{ origin: 'found', kind }] : [];
  await ctx.db.mask.deleteMany({ where: { projectId, OR: [{ id }, ...found] } });
  // Not its key, against which a guess at the value could be checked.
  await ctx.audit({ detail: { mask: id, origin, kind } });
  return { ok: true as const };
});
