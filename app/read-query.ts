import { notFound } from 'next/navigation';
import type { z } from 'zod';
import type { ProjectProps } from './props';

/** A page's project and query as an operation's input. An address that does not fit is not a page. */
export async function readQuery<Schema extends z.ZodType>(
  schema: Schema,
  { params, searchParams }: ProjectProps,
): Promise<z.output<Schema>> {
  const parsed = schema.safeParse({ ...(await searchParams), ...(await params) });
  return parsed.success ? parsed.data : notFound();
}
