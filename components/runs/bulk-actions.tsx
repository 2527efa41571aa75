import { useState, type ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useLoad } from '@/components/api/use-api';
import { DiagnoseButton } from '@/components/diagnoses/diagnose-button';
import { DialogButton } from '@/components/ui/dialog';
import { useExploratory } from '@/components/ui/exploratory';
import { Checkbox, Field, Select, Textarea, type FormFields } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import type { BulkResult, RunScope } from '@/lib/core/api/run-table';
import { plural } from '@/lib/core/format';
import type { Policy } from '@/lib/core/protocol/policy';
import { bulkLines } from '@/lib/core/run-table/bulk-actions';
import { BatchDialog } from './batch-dialog';

type Target = RunScope & { project: string };

/** The fields that decide which runs change. */
interface Choices {
  reviewers: number;
  includeSucceeded: boolean;
}

interface BulkAction {
  verb: string;
  /** What it did, after "3 runs". */
  done: string;
  description: string;
  leadOnly?: boolean;
  dualReviewOnly?: boolean;
  /** The action skips runs whose labels are hidden from this person, so the report can say so. */
  sparesHidden?: boolean;
  fields?(choices: Choices, change: (next: Partial<Choices>) => void): ReactNode;
  send(
    target: Target & { preview?: boolean },
    choices: Choices,
    reason: string,
  ): Promise<BulkResult>;
}

const ACTIONS: BulkAction[] = [
  {
    verb: 'Queue',
    dualReviewOnly: true,
    done: 'queued',
    description:
      'Reviews that were already submitted still count. A run that is given more reviewers has no final label until they finish.',
    leadOnly: true,
    fields: ({ reviewers, includeSucceeded }, change) => (
      <>
        <Field label="Reviewers" className="w-28">
          <Select
            value={reviewers}
            onValue={(value) => change({ reviewers: Number(value) })}
            options={[1, 2, 3, 4, 5]}
          />
        </Field>
        <Checkbox
          label="Also queue successful runs"
          checked={includeSucceeded}
          onChange={({ target }) => change({ includeSucceeded: target.checked })}
        />
      </>
    ),
    send: (target, choices) =>
      api('POST /projects/{project}/bulk/queue', { ...target, ...choices }),
  },
  {
    verb: 'Take out of the queue',
    dualReviewOnly: true,
    done: 'taken out of the queue',
    description: 'Runs in review are no longer handed out. Their reviews and drafts are kept.',
    leadOnly: true,
    send: (target) => api('POST /projects/{project}/bulk/dequeue', target),
  },
  {
    verb: 'Spot check',
    dualReviewOnly: true,
    done: 'sent for a spot check',
    sparesHidden: true,
    description:
      'Agreed and single-review runs go to an adjudicator, and have no final label until the ruling. Each can be taken back from its page.',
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
    send: (target, _choices, reason) =>
      api('POST /projects/{project}/bulk/exclusion', { ...target, reason }),
  },
  {
    verb: 'Bring back',
    done: 'brought back',
    description: 'Excluded runs return to where they were.',
    send: (target) => api('POST /projects/{project}/bulk/exclusion', { ...target, reason: null }),
  },
];

export interface Report {
  lines: string[];
  changedAny: boolean;
}

export function ReportNotice({ lines, changedAny }: Report): ReactNode {
  return (
    <Notice tone={changedAny ? 'ok' : 'warn'}>
      {lines.map((line) => (
        <p key={line}>{line}</p>
      ))}
    </Notice>
  );
}

function reportOf(bulk: BulkAction, result: BulkResult, when: 'before' | 'after'): Report {
  if (bulk.sparesHidden && result.hidden > 0) {
    const { lines, changedAny } = reportOf(bulk, { ...result, hidden: 0 }, when);
    const spared = `Left out: ${plural(result.hidden, 'run')} that you may still review.`;
    return { lines: [...lines, spared], changedAny };
  }
  return {
    lines: bulkLines(result, bulk.done, when),
    changedAny: result.changed + result.hidden > 0,
  };
}

interface Props {
  target: Target;
  /** How many runs are chosen. */
  count: number;
  policy: Policy;
  onDone(report: Report): void;
}

function BulkDialog({ bulk, ...props }: Props & { bulk: BulkAction }): ReactNode {
  const [choices, setChoices] = useState({
    reviewers: props.policy.reviewers,
    includeSucceeded: false,
  });
  const { data, error } = useLoad([bulk.verb, props.target, choices], () =>
    bulk.send({ ...props.target, preview: true }, choices, 'Preview'),
  );
  const report = data && reportOf(bulk, data, 'before');
  const send = async (field: FormFields, close: () => void): Promise<void> => {
    props.onDone(reportOf(bulk, await bulk.send(props.target, choices, field('reason')), 'after'));
    close();
  };
  return (
    <ActionDialog
      title={`${bulk.verb}: ${props.target.runs ? '' : 'all '}${plural(props.count, 'run')}`}
      description={bulk.description}
      verb={bulk.verb}
      disabled={!report?.changedAny}
      error={error}
      run={send}
    >
      {bulk.fields?.(choices, (next) => setChoices({ ...choices, ...next }))}
      {report ? <ReportNotice {...report} /> : <Notice>{!error && 'Counting the runs…'}</Notice>}
    </ActionDialog>
  );
}

export function BulkActions({ isLead, ...props }: Props & { isLead: boolean }): ReactNode {
  const { project, ...scope } = props.target;
  const exploratory = useExploratory();
  const offered = ACTIONS.filter(
    (bulk) => (isLead || !bulk.leadOnly) && !(exploratory && bulk.dualReviewOnly),
  );
  return (
    <div role="group" aria-label="Bulk actions" className="flex flex-wrap gap-1.5">
      {isLead && (
        <DiagnoseButton
          size="sm"
          disabled={props.count === 0}
          heading={`Diagnose: ${scope.runs ? '' : 'all '}${plural(props.count, 'run')}`}
          target={props.target}
        >
          Diagnose
        </DiagnoseButton>
      )}
      {offered.map((bulk) => (
        <DialogButton
          key={bulk.verb}
          size="sm"
          disabled={props.count === 0}
          dialog={<BulkDialog {...props} bulk={bulk} />}
        >
          {bulk.verb}
        </DialogButton>
      ))}
      {isLead && !exploratory && (
        <DialogButton
          size="sm"
          dialog={
            <BatchDialog
              {...{ project, scope }}
              policy={props.policy}
              size={scope.runs?.length}
              onDone={(line) => props.onDone({ lines: [line], changedAny: true })}
            />
          }
        >
          Make a batch
        </DialogButton>
      )}
    </div>
  );
}
