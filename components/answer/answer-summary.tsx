'use client';

import { useState, type ComponentProps, type ReactNode } from 'react';
import { TextButton } from '@/components/ui/button';
import { Time } from '@/components/ui/time';
import type { RulingByline } from '@/lib/core/api/labels';
import type { CriticalNode, Draft } from '@/lib/core/labels/answer';
import { categoryName, className } from '@/lib/core/labels/compare-classes';
import type { Finding } from '@/lib/core/labels/finding';
import { LUCK_NAMES, NODE_KIND_NAMES, VERDICT_NAMES } from '@/lib/core/labels/names';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { CorrectionDiff } from './correction-diff';
import { QuoteLink, StepLink, StepLinks } from './form-parts';

type Subgoal = NonNullable<Draft['subgoals']>[number];

interface Props {
  answer: Draft;
  taxonomies: Taxonomy[];
}

/** What a finding says besides its step, its description and its quotes. */
export function findingFacts(finding: Finding, { answer, taxonomies }: Props): string[] {
  const spread = finding.spreadTo?.join(', ');
  return [
    categoryName(finding, answer, taxonomies),
    finding.impact && `${finding.impact} impact`,
    finding.severity,
    finding.actor && `by ${finding.actor}`,
    spread && `spread to ${spread}`,
    finding.impactAt ? `reached the outcome at ${finding.impactAt}` : '',
    finding.recoveredAt ? `recovered at ${finding.recoveredAt}` : '',
    finding.credit && `found by ${finding.credit}`,
  ].flatMap((fact) => fact || []);
}

export function qualityFacts({ processQuality, outcomeQuality, luck = [] }: Draft): string[] {
  return [
    ...(processQuality ? [`process ${processQuality}/5`] : []),
    ...(outcomeQuality ? [`outcome ${outcomeQuality}/5`] : []),
    ...luck.map((flag) => LUCK_NAMES[flag]),
  ];
}

export function describeSubgoal({ name, from, to, met }: Subgoal): string {
  return `${name}, steps ${from} to ${to}: ${met ? 'met' : 'failed'}`;
}

export function describeNode({ kind, sound }: CriticalNode): string {
  return `${NODE_KIND_NAMES[kind]}: ${sound ? 'sound' : 'not sound'}`;
}

function FindingSummary({ finding, ...within }: Props & { finding: Finding }): ReactNode {
  return (
    <li className="flex flex-col gap-0.5">
      <p>
        <StepLink step={finding.step} />{' '}
        <span className="text-muted">{findingFacts(finding, within).join(' · ')}</span>
      </p>
      {finding.description && <p>{finding.description}</p>}
      {finding.evidence?.map((evidence, index) => (
        <QuoteLink key={index} step={finding.step} evidence={evidence} />
      ))}
    </li>
  );
}

interface FoldedProps {
  title: string;
  count?: number;
  open?: boolean;
  children: ReactNode;
}

function Folded({ title, count, open, children }: FoldedProps): ReactNode {
  if (count === 0) return null;
  return (
    <details open={open} className="text-xs">
      <summary className="py-0.5 text-muted">{count ? `${title} (${count})` : title}</summary>
      <ul className="mt-1 flex flex-col gap-2">{children}</ul>
    </details>
  );
}

const SHORT_TEXT = 260;

function LongText({ text }: { text: string }): ReactNode {
  const [whole, showWhole] = useState(text.length <= SHORT_TEXT);
  return (
    <div>
      <p className={`whitespace-pre-wrap ${whole ? '' : 'line-clamp-6'}`}>{text}</p>
      {!whole && (
        <TextButton className="text-xs" onClick={() => showWhole(true)}>
          Read all
        </TextButton>
      )}
    </div>
  );
}

/** A finished answer, to read. It belongs in the reader's side pane. */
function AnswerSummary({
  answer,
  taxonomies,
  findingsOpen,
  noVerdict = 'Findings only',
}: Props & { findingsOpen?: boolean; noVerdict?: string }): ReactNode {
  const { verdict, steps, findings, subgoals = [], criticalNodes = [], correction } = answer;
  const alternatives = verdict === 'decisive' ? (answer.alternatives ?? []) : [];
  const facts = [
    answer.actor,
    answer.confidence && `${answer.confidence} confidence`,
    ...qualityFacts(answer),
  ];
  return (
    <div className="flex min-w-0 flex-col gap-1 text-[13px] wrap-anywhere">
      <p className="flex flex-wrap gap-x-2 font-medium">
        {verdict !== 'decisive' && (verdict ? VERDICT_NAMES[verdict] : noVerdict)}
        <StepLinks steps={steps} />
      </p>
      {alternatives.length > 0 && (
        <p className="flex flex-wrap gap-x-2 text-xs">
          <span className="text-muted">As defensible:</span>
          <StepLinks steps={alternatives} />
        </p>
      )}
      <p className="font-medium empty:hidden">{className(answer, taxonomies)}</p>
      <p className="text-xs text-muted empty:hidden">{facts.filter(Boolean).join(' · ')}</p>
      {answer.reason && <LongText text={answer.reason} />}
      {answer.shouldHave && (
        <p className="whitespace-pre-wrap">
          <span className="text-muted">Should have: </span>
          {answer.shouldHave}
        </p>
      )}
      <Folded title="Findings" count={findings.length} open={findingsOpen}>
        {findings.map((finding, index) => (
          <FindingSummary key={index} {...{ finding, answer, taxonomies }} />
        ))}
      </Folded>
      <Folded title="Subgoals" count={subgoals.length}>
        {subgoals.map((subgoal, index) => (
          <li key={index}>{describeSubgoal(subgoal)} </li>
        ))}
      </Folded>
      <Folded title="Critical nodes" count={criticalNodes.length}>
        {criticalNodes.map((node, index) => (
          <li key={index}>
            <StepLink step={node.step} /> {describeNode(node)}
          </li>
        ))}
      </Folded>
      {correction && (
        <Folded title="Correction">
          <li>
            <CorrectionDiff correction={correction} />
          </li>
        </Folded>
      )}
    </div>
  );
}

/** An answer in a titled box, with anything more under it. */
export function AnswerCard({
  title,
  action,
  children,
  ...summary
}: ComponentProps<typeof AnswerSummary> & {
  title: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-1.5 rounded-md border bg-surface p-2.5">
      <div className="flex items-center justify-between gap-1.5">
        <h3 className="flex flex-wrap items-center gap-1.5 text-xs font-semibold text-muted">
          {title}
        </h3>
        {action}
      </div>
      <AnswerSummary {...summary} />
      {children}
    </div>
  );
}

/** Why a ruling was made, by whom and when. */
export function Rationale({ ruling }: { ruling: RulingByline & { rationale: string } }): ReactNode {
  return (
    <div className="flex flex-col gap-1 border-t pt-1.5 wrap-anywhere">
      <p className="text-[13px] whitespace-pre-wrap empty:hidden">{ruling.rationale}</p>
      <p className="text-xs text-muted">
        By {ruling.by ?? 'one of its reviewers'}, <Time value={ruling.createdAt} />
      </p>
    </div>
  );
}
