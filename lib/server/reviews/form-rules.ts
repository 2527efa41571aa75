import type { FormRules } from '@/lib/core/api/reviews';
import { Refusal } from '@/lib/core/errors';
import { taxonomySchema } from '@/lib/core/labels/taxonomy';
import type { ProjectContext } from '../platform/context';

/** The form under a version of the guideline, by default the newest. */
export async function formRules(
  { db, project }: ProjectContext,
  version?: number,
): Promise<FormRules> {
  const guideline = await db.guideline.findFirst({
    where: { projectId: project.id, version },
    orderBy: { version: 'desc' },
    select: { version: true, taxonomy: true },
  });
  if (!guideline) throw new Refusal('invalid', `The guideline has no version ${version}.`);
  return {
    guidelineVersion: guideline.version,
    taxonomy: taxonomySchema.parse(guideline.taxonomy),
    parts: project.policy,
  };
}
