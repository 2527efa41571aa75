import type { ReactNode } from 'react';
import { useAction } from '@/components/api/use-action';
import { CurrentTraining } from '@/components/calibration/training';
import { UnlessArchived } from '@/components/ui/archived';
import { Button, ButtonLink } from '@/components/ui/button';
import { EmptyState, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { EmptyQueue } from '@/lib/core/api/reviews';

interface StartScreenProps {
  project: string;
  empty: EmptyQueue | null;
  note: string | null;
  onStart(): Promise<void>;
}

export function StartScreen({ project, empty, note, onStart }: StartScreenProps): ReactNode {
  const action = useAction({ refresh: false });
  const [link, label] = empty ? ['reviews', 'My reviews'] : ['guideline', 'Read the guideline'];
  return (
    <Page width="narrow" title="Review">
      <Notice tone="warn">{note}</Notice>
      <EmptyState
        title={empty ? 'Nothing to review' : 'Find the step that broke the run'}
        description={
          empty?.message ??
          'You get one run at a time. Mark the earliest step at which, had it been different, the run would most plausibly have succeeded. Nobody sees your answer until all reviews of the run are in.'
        }
        actions={
          <>
            <UnlessArchived>
              <Button
                variant={empty ? 'secondary' : 'primary'}
                autoFocus={!empty}
                disabled={action.busy}
                onClick={() => action.run(onStart)}
              >
                {empty ? 'Check again' : 'Start'}
              </Button>
            </UnlessArchived>
            <ButtonLink href={`/p/${project}/${link}`}>{label}</ButtonLink>
          </>
        }
      />
      <Notice tone="danger">{action.error}</Notice>
      <CurrentTraining />
    </Page>
  );
}
