'use client';

import { useState, type ReactNode } from 'react';
import { ActionButton, ActionDialog } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { Checkbox } from '@/components/ui/form';
import { Card } from '@/components/ui/page';
import { plural } from '@/lib/core/format';
import type { Policy } from '@/lib/core/protocol/policy';
import { describeEffect, type PolicyEffect } from '@/lib/core/protocol/policy-effect';
import { policyDifferences } from './policy-fields';

const SHOWING_COSTS =
  'No lead or adjudicator can review these runs afterwards, even if the reviewer count goes up again.';

export function EffectList({
  effect,
  saved,
}: {
  effect: PolicyEffect;
  saved?: boolean;
}): ReactNode {
  const lines = describeEffect(effect, saved);
  if (lines.length === 0) return <p>No run that you can see changes its state.</p>;
  return (
    <ul className="flex list-disc flex-col gap-1 pl-5">
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

interface PolicyReviewProps {
  before: Policy;
  preview: { policy: Policy; effect: PolicyEffect };
  onSave(holdLabels: boolean): Promise<void>;
  onClose(): void;
}

/** What a change would do, with the choice to save it. */
export function PolicyReview(props: PolicyReviewProps): ReactNode {
  const {
    before,
    preview: { policy, effect },
    onSave,
    onClose,
  } = props;
  const [hold, setHold] = useState(true);
  const asksFewer = policy.reviewers < before.reviewers || policy.overlap < before.overlap;
  const mayClose = effect.closed > 0 || (effect.hiddenRuns > 0 && asksFewer);
  return (
    <ActionDialog
      title="Save this change?"
      description="Nothing changes until you save. In a large project, saving can take a minute."
      onClose={onClose}
      verb="Save policy"
      cancel="Keep editing"
      run={() => onSave(hold)}
    >
      <dl className="flex flex-col gap-1">
        {policyDifferences(before, policy).map(([label, change]) => (
          <div key={label} className="flex justify-between gap-4">
            <dt>{label}</dt>
            <dd className="shrink-0 font-medium">{change}</dd>
          </div>
        ))}
      </dl>
      <EffectList effect={effect} />
      {mayClose && (
        <Checkbox
          label="Hold back the labels of the runs that close"
          hint={
            hold
              ? 'They stay out of tables, figures and releases until you show them. If you raise the reviewer count again, everyone can still review these runs blind.'
              : SHOWING_COSTS
          }
          checked={hold}
          onChange={(event) => setHold(event.target.checked)}
        />
      )}
    </ActionDialog>
  );
}

export function HeldLabels({ project, runs }: { project: string; runs: number }): ReactNode {
  const show = (): Promise<unknown> =>
    api('POST /projects/{project}/policy/shown-labels', { project });
  return (
    <Card
      title={`The labels of ${plural(runs, 'run')} are held back`}
      description="A change of policy closed these runs. Put the reviewer count back to reopen them for everyone, or show their labels to use them in tables, figures, rulings and releases."
    >
      <div className="flex items-center gap-3">
        <ActionButton run={show}>Show the labels</ActionButton>
        <p className="text-muted">{SHOWING_COSTS}</p>
      </div>
    </Card>
  );
}
