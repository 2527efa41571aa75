import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import type { z } from 'zod';
import { stepNumberSchema } from '@/lib/core/trace/step';

export type Query = Record<string, string | string[] | undefined>;

export interface RouteProps<Param extends string> {
  params: Promise<Record<Param, string>>;
  searchParams: Promise<Query>;
}

/** The props of a page under /p/[project], with any further segments named. */
export type ProjectProps<Param extends string = never> = RouteProps<'project' | Param>;

export function first(value: Query[string]): string | undefined {
  return Array.isArray(value) ? value[0] : value;
}

type Address<Param extends string> = Record<Param, string> & {
  query: Record<string, string | undefined>;
};

/** A page's path segments, and the first value of each parameter of its query. */
export async function readAddress<Param extends string>({
  params,
  searchParams,
}: RouteProps<Param>): Promise<Address<Param>> {
  const entries = Object.entries(await searchParams).map(([name, value]) => [name, first(value)]);
  return { ...(await params), query: Object.fromEntries(entries) };
}

/** The step that a link points at, if `?step=` names one. */
export function stepParam(value: Query[string]): number | undefined {
  return stepNumberSchema.safeParse(Number(first(value))).data;
}

/** A page's project and query as an operation's input. An address that does not fit is not a page. */
export async function readQuery<Schema extends z.ZodType>(
  schema: Schema,
  { params, searchParams }: ProjectProps,
): Promise<z.output<Schema>> {
  const parsed = schema.safeParse({ ...(await searchParams), ...(await params) });
  return parsed.success ? parsed.data : notFound();
}

type Drawn = Promise<ReactNode>;

/** A page of a project, drawn from what `readAddress` gives. */
export function projectPage<Param extends string = never>(
  draw: (address: Address<'project' | Param>) => Drawn,
): (props: ProjectProps<Param>) => Drawn {
  return async (props) => draw(await readAddress(props));
}

/** A page of a project, drawn from what `readQuery` gives. */
export function queryPage<Schema extends z.ZodType>(
  schema: Schema,
  draw: (query: z.output<Schema>) => Drawn,
): (props: ProjectProps) => Drawn {
  return async (props) => draw(await readQuery(schema, props));
}
