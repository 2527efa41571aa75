import type { ReactNode } from 'react';
import { LabelledReader } from '@/components/adjudication/labelled-reader';
import { Reader } from '@/components/trace/reader';
import { RunFacts } from '@/components/trace/run-facts';
import { can } from '@/lib/core/protocol/permissions';
import { getRunLabels } from '@/lib/server/labels';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { getRunView } from '@/lib/server/runs';
import { stepParam, type ProjectProps } from '../../../../props';

export const metadata = { title: 'Run' };

export default async function RunPage({
  params,
  searchParams,
}: ProjectProps<'run'>): Promise<ReactNode> {
  const { project, run } = await params;
  const around = stepParam((await searchParams).step);
  const [view, { roles }] = await Promise.all([
    load(getRunView, { project, run, around }),
    load(getProject, { project }),
  ]);
  return (
    <main className="h-full">
      {can(roles, 'readLabels') ? (
        <LabelledReader
          project={project}
          view={view}
          labels={(await load(getRunLabels, { project, run })).labels}
          mayRule={can(roles, 'adjudicate')}
          mayAudit={can(roles, 'manage')}
        />
      ) : (
        <Reader project={project} view={view} side={<RunFacts run={view.run} />} />
      )}
    </main>
  );
}
