import { fieldGroups } from '@/lib/core/agreement/field-groups';
import type { Comparison, Glossary } from '@/lib/core/agreement/records';
import { runTable, valuesSql } from '../labels/field-values';
import type { Viewer } from '../labels/visibility';

/** The glossary, with what the viewer may know of one field of these pairs' runs. */
export async function withField(
  viewer: Viewer,
  glossary: Glossary,
  pairs: readonly Comparison[],
  key: string | undefined,
): Promise<Glossary> {
  if (key === undefined) return glossary;
  const ids = [...new Set(pairs.map(({ run }) => run.key))];
  const runs = await viewer.db.$queryRaw<{ id: number; values: string[] }[]>`
    SELECT r.id, ${valuesSql(viewer, key)} AS "values" FROM ${runTable(viewer)}
    WHERE r.id = ANY(${ids}::int[])`;
  return { ...glossary, field: fieldGroups(runs) };
}
