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

/** The step that a link points at, if `?step=` names one. */
export function stepParam(value: Query[string]): number | undefined {
  return stepNumberSchema.safeParse(Number(first(value))).data;
}
