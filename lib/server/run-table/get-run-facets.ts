import * as contracts from '@/lib/core/api/run-table';
import { RUN_FIELDS, valueName, type RunField } from '@/lib/core/campaign/fields';
import { projectTaxonomies } from '../guidelines/current-guideline';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { fieldsSql, RUNS } from './fields-sql';

const MOST_VALUES = 200;

const column = (field: RunField): Prisma.Sql => Prisma.raw(`"${field}"`);

export const getRunFacets = operation(contracts.getRunFacets, async (ctx) => {
  const fields = fieldsSql(ctx);
  const columns = Prisma.join(RUN_FIELDS.map(column));
  const named = RUN_FIELDS.map((field) => Prisma.sql`${fields[field]} AS ${column(field)}`);
  // Each row of the result counts one value of one field; its other fields are null.
  const rows = await ctx.db.$queryRaw<(Record<RunField, string | null> & { runs: number })[]>`
    WITH shown AS MATERIALIZED (
      SELECT ${Prisma.join(named)} FROM ${RUNS} WHERE r."projectId" = ${ctx.project.id})
    SELECT ${columns}, count(*)::int AS runs FROM shown
    GROUP BY GROUPING SETS (${columns}) ORDER BY runs DESC, ${columns}`;
  const taxonomies = await projectTaxonomies(ctx.db, ctx.project.id);
  const valuesOf = (field: RunField): contracts.Facets[RunField] =>
    rows
      .flatMap(({ [field]: value, runs }) => (value ? [{ value, runs }] : []))
      .slice(0, MOST_VALUES)
      .map((each) => ({ ...each, name: valueName(field, each.value, taxonomies) }))
      .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  return Object.fromEntries(
    RUN_FIELDS.map((field) => [field, valuesOf(field)]),
  ) as contracts.Facets;
});
