import type { ReactNode } from 'react';
import { readAddress } from '@/app/props';
import { PredictionReader } from '@/components/evaluations/prediction-reader';
import { stepNumberSchema } from '@/lib/core/trace/step';
import { getPredictions } from '@/lib/server/evaluations';
import { load } from '@/lib/server/platform/http/load';
import { getRunView } from '@/lib/server/runs';
import type { ProjectProps } from '../../../../../../props';

export const metadata = { title: 'Prediction' };

export default async function PredictionPage(
  props: ProjectProps<'evaluation' | 'run'>,
): Promise<ReactNode> {
  const { project, evaluation, run, query } = await readAddress(props);
  const { items } = await load(getPredictions, { project, evaluation, run });
  const shown = items.find(({ method }) => method === query.method) ?? items[0];
  const around = stepNumberSchema.safeParse(Number(query.step ?? shown?.labelledStep)).data;
  const view = await load(getRunView, { project, run, around });
  return (
    <main className="h-full">
      <PredictionReader
        project={project}
        evaluation={evaluation}
        view={view}
        predictions={items}
        shown={shown}
      />
    </main>
  );
}
