'use client';

import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/use-api';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/page';
import { Badge, Progress } from '@/components/ui/status';
import type { Training } from '@/lib/core/api/calibration';
import { describeTraining } from '@/lib/core/protocol/calibration';

const hasRound = ({ standing }: Training): boolean =>
  standing !== 'exempt' && standing !== 'no_training';

function TrainingProgress({ training }: { training: Training }): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <Progress label="Training runs answered" done={training.answered} total={training.total} />
      <p className="text-muted">{describeTraining(training)}</p>
    </div>
  );
}

/** A trainee's progress, with the way back to the feedback on each answer. */
export function TrainingCard({
  project,
  training,
}: {
  project: string;
  training: Training;
}): ReactNode {
  if (!hasRound(training)) return null;
  return (
    <Card title="Training round">
      <TrainingProgress training={training} />
      <ol className="mt-3 max-h-80 divide-y overflow-y-auto border-t empty:hidden">
        {training.items.map(({ run, task, correct }) => (
          <li key={run} className="flex items-center gap-3 py-2 last:pb-0">
            <span className="flex-1 truncate">{task}</span>
            <Badge tone={correct ? 'ok' : 'warn'}>{correct ? 'Matched' : 'Differed'}</Badge>
            <ButtonLink size="sm" href={`/p/${project}/review?run=${run}`}>
              See feedback
            </ButtonLink>
          </li>
        ))}
      </ol>
    </Card>
  );
}

/** Training progress for the review page, which changes run without a reload and so fetches it. */
export function CurrentTraining({ brief }: { brief?: boolean }): ReactNode {
  const { project } = useParams<{ project: string }>();
  const { data: training } = useApi('GET /projects/{project}/training', { project });
  if (!training || !hasRound(training)) return null;
  return brief ? (
    <TrainingProgress training={training} />
  ) : (
    <TrainingCard {...{ project, training }} />
  );
}
