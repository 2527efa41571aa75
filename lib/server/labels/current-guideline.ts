import { guidelineSchema, type Guideline } from '@/lib/core/api/projects';
import { taxonomySchema, type Taxonomy } from '@/lib/core/labels/taxonomy';
import type { Db } from '../platform/db';

export async function currentGuideline(db: Db, projectId: number): Promise<Guideline> {
  const row = await db.guideline.findFirstOrThrow({
    where: { projectId },
    orderBy: { version: 'desc' },
  });
  return guidelineSchema.parse(row);
}

/** Every taxonomy that the project has used, newest first, since old reviews keep their classes. */
export async function projectTaxonomies(db: Db, projectId: number): Promise<Taxonomy[]> {
  const rows = await db.guideline.findMany({
    where: { projectId },
    orderBy: { version: 'desc' },
    select: { taxonomy: true },
  });
  return rows.map((row) => taxonomySchema.parse(row.taxonomy));
}
