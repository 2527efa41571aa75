import { Prisma } from '../platform/db';

/**
 * On "Step" s: the text that search sees. Arguments are usually JSON, where an escaped line break
 * would otherwise join its "n" to the next word.
 */
export const STEP_TEXT = Prisma.sql`(
  SELECT coalesce(string_agg(concat_ws(' ', p.name, p.text, replace(p.arguments, '\\n', ' ')), ' '), '')
  FROM jsonb_to_recordset(s.parts::jsonb) AS p(name text, text text, arguments text))`;
