import type { ReactNode } from 'react';
import { TrainingCard } from '@/components/calibration/training';
import { ButtonLink, Link } from '@/components/ui/button';
import { Card, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { Training } from '@/lib/core/api/calibration';
import type { ProjectView } from '@/lib/core/api/projects';
import type { OutputOf } from '@/lib/core/api/routes';
import { plural } from '@/lib/core/format';
import { StartButton } from './start-button';

interface Props {
  project: ProjectView;
  queue: OutputOf<'GET /projects/{project}/queue'> | null;
  training: Training | null;
  disputes: number | null;
}

const LEAD_STEPS: [path: string, title: string, text: string][] = [
  ['import', 'Import runs', 'Drop in traces as your harness wrote them.'],
  ['manage', 'Invite people', 'Two annotators and an adjudicator are enough.'],
  ['manage/policy', 'Set the policy', 'Reviewers per run, the form, what counts as a dispute.'],
  ['dashboard', 'Watch progress', 'Runs in each state, pace and the corpus so far.'],
  ['agreement', 'Check agreement', 'How often people mark the same step.'],
  ['releases', 'Cut a release', 'An immutable corpus with its datasheet.'],
];

function ReviewCard({ project, queue }: Pick<Props, 'project' | 'queue'>): ReactNode {
  if (!queue) return null;
  const counts = `${plural(queue.available, 'run')} waiting for you. You have reviewed ${queue.reviewed}.`;
  return (
    <Card title="Review" description={queue.empty?.message ?? counts}>
      <div className="flex flex-wrap gap-2">
        {!queue.empty && !project.archived && (
          <StartButton project={project.slug}>
            {queue.inProgress ? 'Continue reviewing' : 'Start reviewing'}
          </StartButton>
        )}
        <ButtonLink href={`/p/${project.slug}/guideline`}>Read the guideline</ButtonLink>
      </div>
    </Card>
  );
}

/** What each of the member's roles can do next. */
export function Overview({ project, queue, training, disputes }: Props): ReactNode {
  const base = `/p/${project.slug}`;
  const roles = new Intl.ListFormat('en-GB').format(project.roles);
  return (
    <Page
      width="narrow"
      title={project.name}
      description={`Your ${project.roles.length > 1 ? 'roles' : 'role'}: ${roles}.`}
    >
      <Notice tone="mark">
        {project.synthetic &&
          'The runs and first labels here are synthetic, written to show how Faultline works. Review a run, rule on a dispute, then look at the agreement and cut a release.'}
      </Notice>
      <ReviewCard project={project} queue={queue} />
      {training && <TrainingCard project={project.slug} training={training} />}
      {disputes !== null && (
        <Card
          title="Adjudicate"
          description={
            disputes
              ? `${plural(disputes, 'dispute')} waiting for a ruling.`
              : 'No disputes are waiting for you.'
          }
        >
          <div className="flex gap-2">
            {disputes > 0 && !project.archived && (
              <ButtonLink variant="primary" href={`${base}/adjudicate/rule`}>
                Start ruling
              </ButtonLink>
            )}
            <ButtonLink href={`${base}/adjudicate`}>See the queue</ButtonLink>
          </div>
        </Card>
      )}
      {project.roles.includes('lead') && (
        <Card
          title="Lead"
          description={
            !queue && 'To review runs yourself, give yourself the annotator role under Manage.'
          }
        >
          <ol className="grid gap-2 sm:grid-cols-2">
            {LEAD_STEPS.map(([path, title, text], index) => (
              <li key={path}>
                <Link
                  href={`${base}/${path}`}
                  className="flex h-full gap-3 rounded-md border p-3 hover:bg-sunken"
                >
                  <span className="text-faint tabular-nums">{index + 1}</span>
                  <span>
                    <span className="block font-medium">{title}</span>
                    <span className="text-[13px] text-muted">{text}</span>
                  </span>
                </Link>
              </li>
            ))}
          </ol>
        </Card>
      )}
    </Page>
  );
}
