import { LabelledReader } from '@/components/adjudication/labelled-reader';
import { PrecedentReader } from '@/components/guideline/precedent-reader';
import { SampleReader } from '@/components/insights/sample-reader';
import { Reader } from '@/components/trace/reader';
import { RunFacts } from '@/components/trace/run-facts';
import { can } from '@/lib/core/protocol/permissions';
import { getSampleTurn } from '@/lib/server/insights';
import { getRunLabels } from '@/lib/server/labels';
import { load } from '@/lib/server/platform/http/load';
import { getGuideline, getProject } from '@/lib/server/projects';
import { getRunView } from '@/lib/server/runs';
import { projectPage, stepParam } from '../../../../props';

export const metadata = { title: 'Run' };

export default projectPage<'run'>(async ({ project, run, query }) => {
  const around = stepParam(query.step);
  const [view, { roles, exploratory }] = await Promise.all([
    load(getRunView, { project, run, around }),
    load(getProject, { project }),
  ]);
  const readsLabels = can(roles, 'readLabels');
  const precedent = readsLabels
    ? undefined
    : (await load(getGuideline, { project })).precedents.find((each) => each.run === view.run.id);
  const said = readsLabels ? await load(getRunLabels, { project, run }) : undefined;
  const labels = said?.labels ?? null;
  // Only a sample hides a run's labels in an exploratory project.
  const isSampled = exploratory && readsLabels && !labels;
  const turn = isSampled ? (await load(getSampleTurn, { project })).turn : null;
  return (
    <main className="h-full">
      {turn ? (
        <SampleReader key={view.run.id} project={project} view={view} turn={turn} />
      ) : readsLabels ? (
        <LabelledReader
          project={project}
          view={view}
          labels={labels}
          otherReadings={said?.otherReadings}
          mayRule={can(roles, 'adjudicate')}
          mayAudit={can(roles, 'manage')}
        />
      ) : precedent ? (
        <PrecedentReader project={project} view={view} precedent={precedent} />
      ) : (
        <Reader project={project} view={view} side={<RunFacts run={view.run} />} />
      )}
    </main>
  );
});
