import type { ReactNode } from 'react';
import { readAddress } from '@/app/props';
import { EvaluationDetail } from '@/components/evaluations/evaluation-detail';
import { rankedMethods } from '@/lib/core/evaluation/tables';
import { getEvaluation, listMisses } from '@/lib/server/evaluations';
import { load } from '@/lib/server/platform/http/load';
import type { ProjectProps } from '../../../../props';

export const metadata = { title: 'Evaluation' };

export default async function EvaluationPage(
  props: ProjectProps<'evaluation'>,
): Promise<ReactNode> {
  const { query, ...at } = await readAddress(props);
  const evaluation = await load(getEvaluation, at);
  const view = query.view;
  const methods = evaluation.report ? rankedMethods(evaluation.report).map(([name]) => name) : [];
  const method = methods.find((name) => name === query.method) ?? methods[0];
  const filter = { agreed: Boolean(query.agreed), cursor: query.cursor };
  const misses =
    view === 'misses' && method
      ? { method, ...filter, page: await load(listMisses, { ...at, method, ...filter }) }
      : undefined;
  return (
    <EvaluationDetail project={at.project} evaluation={evaluation} view={view} misses={misses} />
  );
}
