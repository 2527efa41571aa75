import { useState, type ReactNode } from 'react';
import type { BulkResult, RunScope } from '@/lib/core/api/run-table';
import { plural } from '@/lib/core/format';
import type { Policy } from '@/lib/core/protocol/policy';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { BatchDialog } from '../batches/batch-dialog';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Checkbox, Field, Input, Textarea } from '../ui/field';
import { Form, type FormFields } from '../ui/form';
import { Notice } from '../ui/notice';

type Target = RunScope & { project: string };

interface BulkAction {
  verb: string;
  /** What it did, after "3 runs". */
  done: string;
  description: string;
  leadOnly?: boolean;
  fields?(policy: Policy): ReactNode;
  send(target: Target, field: FormFields): Promise<BulkResult>;
}

const ACTIONS: BulkAction[] = [
  {
    verb: 'Queue',
    done: 'queued',
    description:
      'Reviews that are already in count. Disputed, ruled, excluded and calibration runs stay as they are.',
    leadOnly: true,
    fields: ({ reviewers }) => (
      <>
        <Field label="Reviewers" className="w-28">
          <Input name="reviewers" type="number" required min={1} max={5} defaultValue={reviewers} />
        </Field>
        <Checkbox name="succeeded" label="Also queue successful runs" />
      </>
    ),
    send: (target, field) =>
      api('POST /projects/{project}/bulk/queue', {
        ...target,
        reviewers: Number(field('reviewers')),
        includeSucceeded: field('succeeded') !== '',
      }),
  },
  {
    verb: 'Take out of the queue',
    done: 'taken out of the queue',
    description: 'Runs in review are no longer handed out. Their reviews and drafts are kept.',
    leadOnly: true,
    send: (target) => api('POST /projects/{project}/bulk/dequeue', target),
  },
  {
    verb: 'Spot check',
    done: 'sent for a spot check',
    description: 'Agreed and single-review runs go to an adjudicator. Others stay as they are.',
    send: (target) => api('POST /projects/{project}/bulk/spot-check', target),
  },
  {
    verb: 'Exclude',
    done: 'excluded',
    description:
      'They leave the queues and releases. Their labels are kept, and they can be brought back.',
    fields: () => (
      <Field label="Reason">
        <Textarea name="reason" required maxLength={2000} />
      </Field>
    ),
    send: (target, field) =>
      api('POST /projects/{project}/bulk/exclusion', { ...target, reason: field('reason') }),
  },
  {
    verb: 'Bring back',
    done: 'brought back',
    description: 'Excluded runs return to where they were.',
    send: (target) => api('POST /projects/{project}/bulk/exclusion', { ...target, reason: null }),
  },
];

function report({ done }: BulkAction, { changed, unchanged, hidden }: BulkResult): string {
  return [
    (changed > 0 || hidden === 0) && `${plural(changed, 'run')} ${done}.`,
    unchanged > 0 && `${plural(unchanged, 'run')} left unchanged.`,
    hidden > 0 &&
      `Applied where it fits to ${plural(hidden, 'run')} whose state is hidden from you.`,
  ]
    .filter(Boolean)
    .join(' ');
}

interface Props {
  target: Target;
  count: number;
  policy: Policy;
  onDone(message: string): void;
}

function BulkDialog({
  bulk,
  onClose,
  ...props
}: Props & { bulk: BulkAction; onClose(): void }): ReactNode {
  const action = useAction();
  const send = async (field: FormFields): Promise<void> => {
    props.onDone(report(bulk, await bulk.send(props.target, field)));
    onClose();
  };
  return (
    <Dialog
      title={`${bulk.verb}: ${plural(props.count, 'run')}`}
      description={bulk.description}
      onClose={onClose}
    >
      <Form onFields={(field) => action.run(() => send(field))}>
        {bulk.fields?.(props.policy)}
        <Notice tone="danger">{action.error}</Notice>
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={action.busy}>
            {bulk.verb}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

export function BulkActions({ isLead, ...props }: Props & { isLead: boolean }): ReactNode {
  const [open, setOpen] = useState<BulkAction | 'batch'>();
  const close = (): void => setOpen(undefined);
  const { project, ...scope } = props.target;
  return (
    <div role="group" aria-label="Bulk actions" className="flex flex-wrap gap-1.5">
      {ACTIONS.filter(({ leadOnly }) => isLead || !leadOnly).map((bulk) => (
        <Button key={bulk.verb} size="sm" onClick={() => setOpen(bulk)}>
          {bulk.verb}
        </Button>
      ))}
      {isLead && (
        <Button size="sm" onClick={() => setOpen('batch')}>
          Make a batch
        </Button>
      )}
      {open === 'batch' ? (
        <BatchDialog
          {...{ project, scope }}
          policy={props.policy}
          size={scope.runs?.length}
          onDone={props.onDone}
          onClose={close}
        />
      ) : (
        open && <BulkDialog {...props} bulk={open} onClose={close} />
      )}
    </div>
  );
}
