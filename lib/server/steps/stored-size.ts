import { Prisma } from '../platform/db';

/** The bytes of the steps of the run `r`. Postgres knows them without reading the text. */
export const STEPS_BYTES = Prisma.sql`(
  SELECT coalesce(sum(octet_length(parts) + octet_length("sourceRef") + octet_length(actor)), 0)
  FROM "Step" WHERE "runId" = r.id)::float8`;

/** The bytes of the long fields of the run `r`. */
export const FACTS_BYTES = Prisma.join(
  ['task', 'reference', '"finalAnswer"', 'grading', 'tools', 'metadata', 'versions'].map((column) =>
    Prisma.raw(`coalesce(octet_length(r.${column}::text), 0)::float8`),
  ),
  ' + ',
  '(',
  ')',
);
