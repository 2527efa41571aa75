import type { ReactNode } from 'react';
import { EvaluationDetail } from '@/components/evaluations/evaluation-detail';
import { rankedMethods } from '@/lib/core/evaluation/tables';
import { getEvaluation, listMisses } from '@/lib/server/evaluations';
import { load } from '@/lib/server/platform/http/load';
import { first, type ProjectProps } from '../../../../props';

export const metadata = { title: 'Evaluation' };

export default async function EvaluationPage({
  params,
  searchParams,
}: ProjectProps<'evaluation'>): Promise<ReactNode> {
  const [at, query] = await Promise.all([params, searchParams]);
  const evaluation = await load(getEvaluation, at);
  const view = first(query.view);
  const methods = evaluation.report ? rankedMethods(evaluation.report).map(([name]) => name) : [];
  const method = methods.find((name) => name === first(query.method)) ?? methods[0];
  const filter = { agreed: Boolean(query.agreed), cursor: first(query.cursor) };
  const misses =
    view === 'misses' && method
      ? { method, ...filter, page: await load(listMisses, { ...at, method, ...filter }) }
      : undefined;
  return (
    <EvaluationDetail project={at.project} evaluation={evaluation} view={view} misses={misses} />
  );
}
