'use client';

import type { ReactNode } from 'react';
import { ActionButton, ActionDialog } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { UnlessArchived } from '@/components/ui/archived';
import { ButtonLink, Link } from '@/components/ui/button';
import { DialogButton } from '@/components/ui/dialog';
import { Field, NumberInput } from '@/components/ui/form';
import { projectHref, runsHref } from '@/components/ui/links';
import { Card } from '@/components/ui/page';
import { Notice, Progress } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import type { RunFilter } from '@/lib/core/api/run-table';
import type { SampleTurn, SampleView, Shares } from '@/lib/core/api/shares';
import { formatCount, plural } from '@/lib/core/format';

export interface SampleProps extends Shares {
  project: string;
  filter: RunFilter;
  turn: SampleTurn | null;
  exploratory: boolean;
  mayDraw: boolean;
}

const USUAL_SIZE = 30;

/** Draws a sample, or enlarges the one that there is. */
function DrawButton(props: SampleProps): ReactNode {
  const { project, filter, method, sample, exploratory, runs, hidden } = props;
  const left = sample ? sample.frame - sample.drawn : runs + hidden;
  if (!left || method === null) return null;
  const name = sample ? 'Draw more' : 'Check a sample';
  const draw = (size: number): Promise<unknown> =>
    sample
      ? api('POST /projects/{project}/samples/{sample}/runs', { project, sample: sample.id, size })
      : api('POST /projects/{project}/samples', { project, method, filter, size });
  const dialog = (
    <ActionDialog
      title={name}
      description={
        exploratory
          ? 'The runs are drawn at random. Their diagnoses and failure modes are hidden everywhere until you have labelled them.'
          : 'The runs are drawn at random, and join the queue for blind review as a batch.'
      }
      verb="Draw"
      run={(field, close) => draw(Number(field('size'))).then(close)}
    >
      <Field label="Runs to draw" hint={`Of ${formatCount(left)}. You can draw more later.`}>
        <NumberInput
          name="size"
          required
          min={1}
          max={left}
          defaultValue={Math.min(USUAL_SIZE, left)}
        />
      </Field>
    </ActionDialog>
  );
  return (
    <DialogButton variant={sample ? undefined : 'primary'} dialog={dialog}>
      {name}
    </DialogButton>
  );
}

function EndButtons({
  project,
  exploratory,
  sample,
}: SampleProps & { sample: SampleView }): ReactNode {
  const target = { project, sample: sample.id };
  return (
    <>
      {exploratory && sample.waiting > 0 && sample.labelled > 0 && (
        <ActionButton
          title="Ends the sample before the next run to label"
          run={() => api('POST /projects/{project}/samples/{sample}/stop', target)}
        >
          Stop here
        </ActionButton>
      )}
      <DialogButton
        variant="ghost"
        dialog={
          <ActionDialog
            danger
            title="Abandon this sample?"
            description={`Its labels stay on their runs, but no longer correct the shares. ${exploratory ? 'Hidden diagnoses are shown again.' : 'Its runs stay in the queue until you take them out.'}`}
            verb="Abandon sample"
            run={() => api('DELETE /projects/{project}/samples/{sample}', target)}
          />
        }
      >
        Abandon
      </DialogButton>
    </>
  );
}

function HiddenRuns({ project, method, filter, hidden }: SampleProps): ReactNode {
  if (!hidden || method === null) return null;
  const input = { project, method, filter };
  return (
    <Notice className="flex flex-wrap items-center justify-between gap-2">
      <span>
        The figures leave out {plural(hidden, 'run')} whose diagnoses are hidden from you.
      </span>
      <ActionButton
        size="sm"
        run={(ask) =>
          ask((unblind) => api('POST /projects/{project}/shares', { ...input, unblind }))
        }
      >
        Show them
      </ActionButton>
    </Notice>
  );
}

/** The state of the sample, and what to do with it next. */
export function SampleCard(props: SampleProps & { title: string; description: string }): ReactNode {
  const { project, sample, turn, mayDraw, exploratory, caveats, title, description } = props;
  return (
    <Card stack title={title} description={description}>
      {sample && sample.waiting > 0 && (
        <Progress label="Labelled" done={sample.drawn - sample.waiting} total={sample.drawn} />
      )}
      {caveats.length > 0 && (
        <Notice tone="warn" className="flex flex-col gap-1">
          {caveats.map((caveat) => (
            <p key={caveat}>{caveat}</p>
          ))}
        </Notice>
      )}
      {!turn && <HiddenRuns {...props} />}
      <UnlessArchived>
        <div className="flex flex-wrap items-center gap-2 empty:hidden">
          {turn && (
            <ButtonLink variant="primary" href={projectHref(project, `runs/${turn.next}`)}>
              Label the next run
            </ButtonLink>
          )}
          {mayDraw && !turn && <DrawButton {...props} />}
          {mayDraw && sample && <EndButtons {...props} sample={sample} />}
        </div>
      </UnlessArchived>
      {sample && (
        <p className="text-xs text-muted">
          {plural(sample.drawn, 'run')} drawn at random from{' '}
          <Link className="link" href={runsHref(project, { sample: String(sample.id) })}>
            the {formatCount(sample.frame)}
          </Link>{' '}
          that “{sample.method}” had diagnosed by <Time value={sample.createdAt} />, with seed{' '}
          {sample.seed}.{' '}
          {!exploratory &&
            `They are reviewed in the queue, as the batch “Random sample ${sample.id}”.`}
        </p>
      )}
    </Card>
  );
}
