'use client';

import type { ReactNode } from 'react';
import { drawAnswer, drawTogether } from '@/components/answer/annotate';
import { AnswerCard } from '@/components/answer/answer-summary';
import { Pane } from '@/components/answer/form-parts';
import { ActionButton, type Unblinder } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { CommentedReader } from '@/components/comments/commented-reader';
import { AskAboutRun } from '@/components/diagnosis/ask-about-run';
import { EvidencePanel, useEvidence } from '@/components/diagnosis/evidence-panel';
import { useDiagnoses } from '@/components/diagnosis/use-diagnoses';
import { OtherReadings } from '@/components/imports/superseded-runs';
import { RunTags } from '@/components/runs/tags';
import { RunFacts } from '@/components/trace/run-facts';
import { UnlessArchived } from '@/components/ui/archived';
import { useExploratory } from '@/components/ui/exploratory';
import { Badge, Notice } from '@/components/ui/status';
import type { OtherReading, RunLabels } from '@/lib/core/api/labels';
import type { RunView } from '@/lib/core/api/steps';
import { RUN_STATE_NAMES } from '@/lib/core/protocol/run-state';
import { WAYS_TO_A_RULING } from '@/lib/core/run-table/bulk-actions';
import { CurationButtons } from './curation-buttons';
import { ReasonBadges } from './reason-badges';
import { ReplayEvidence } from './replay-evidence';
import { drawReviews, ReviewCards, RulingCards } from './review-cards';
import { ReviewRequestNotice } from './review-request';

type Target = { project: string; run: string };

function HiddenLabels({ target }: { target: Target }): ReactNode {
  const open = (ask: Unblinder['ask']): Promise<unknown> =>
    ask((unblind) => api('POST /projects/{project}/runs/{run}/labels', { ...target, unblind }));
  return (
    <>
      <p className="text-muted">
        Labels and diagnoses stay out of sight until all of a run&apos;s reviews are in. Opening
        them is recorded, and you can then no longer review this run.
      </p>
      <ActionButton className="self-start" run={open}>
        Open labels
      </ActionButton>
    </>
  );
}

function ShownLabels({
  labels,
  hasOpenLabels,
}: {
  labels: RunLabels;
  hasOpenLabels: boolean;
}): ReactNode {
  const { finalLabel, taxonomies, exclusionReason, precedentNote } = labels;
  return (
    <>
      <Notice tone="warn">{exclusionReason && `Excluded: ${exclusionReason}`}</Notice>
      <Notice tone="accent">{precedentNote && `Precedent: ${precedentNote}`}</Notice>
      <ReviewRequestNotice labels={labels} />
      <Notice tone="warn">
        {labels.state === 'disputed' &&
          labels.nobodyToRule &&
          `Nobody can rule on this run yet. ${WAYS_TO_A_RULING}`}
      </Notice>
      {labels.state === 'agreed' && finalLabel && (
        <AnswerCard title="Final label" answer={finalLabel} taxonomies={taxonomies} />
      )}
      <RulingCards labels={labels} />
      <ReviewCards labels={labels} />
      {labels.reviews.length + labels.rulings.length === 0 && !finalLabel && !hasOpenLabels && (
        <p className="text-muted">Nobody has labelled this run.</p>
      )}
    </>
  );
}

interface LabelledReaderProps {
  project: string;
  view: RunView;
  labels: RunLabels | null;
  otherReadings?: OtherReading[];
  mayRule: boolean;
  mayAudit: boolean;
}

/** A run as a lead or an adjudicator reads it. `labels` is null while they are hidden. */
export function LabelledReader(props: LabelledReaderProps): ReactNode {
  const { project, view, labels, mayRule, mayAudit } = props;
  const target = { project, run: view.run.id };
  const exploratory = useExploratory();
  const evidence = useEvidence(target);
  const diagnoses = useDiagnoses(target, labels);
  const final = labels?.finalLabel && { ...labels.finalLabel, findings: [] };
  const drawing = drawTogether([
    ...(final ? [drawAnswer(final, 'Final')] : []),
    ...drawReviews(labels?.reviews ?? []),
    ...diagnoses.drawings,
    ...evidence.drawings,
  ]);
  const side = (
    <Pane
      title="Labels"
      status={
        labels &&
        (labels.state === 'disputed' ? (
          <ReasonBadges reasons={labels.reasons} />
        ) : (
          // An exploratory project has no queue to be out of.
          !(exploratory && labels.state === 'unqueued') && (
            <Badge>{RUN_STATE_NAMES[labels.state]}</Badge>
          )
        ))
      }
      footer={
        labels && (
          <UnlessArchived>
            <CurationButtons target={target} labels={labels} mayRule={mayRule} />
          </UnlessArchived>
        )
      }
    >
      <OtherReadings project={project} readings={props.otherReadings ?? []} />
      {labels ? (
        <ShownLabels labels={labels} hasOpenLabels={diagnoses.hasOpenLabels} />
      ) : (
        <HiddenLabels target={target} />
      )}
      {labels && <ReplayEvidence tried={labels.triedSteps} />}
      {diagnoses.section}
      <AskAboutRun target={target} />
      {/* A sample hides a run's tags with its labels. */}
      {(labels || !exploratory) && <RunTags {...target} />}
      {labels && <EvidencePanel evidence={evidence} />}
      {mayAudit && (
        <a className="link self-start" href={`/p/${project}/manage/audit?run=${view.run.id}`}>
          Audit log of this run
        </a>
      )}
      <div className="-mx-3 border-t">
        <RunFacts run={view.run} />
      </div>
    </Pane>
  );
  // Opening the labels opens the comments too, so they are then loaded again.
  return (
    <CommentedReader
      key={String(labels !== null)}
      project={project}
      view={view}
      side={diagnoses.form || side}
      {...drawing}
      {...diagnoses.slots}
    />
  );
}
