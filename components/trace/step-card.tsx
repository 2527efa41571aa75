'use client';

import { useMemo, useState, type ReactNode } from 'react';
import type { StepBody } from '@/lib/core/api/steps';
import { cutStep, pageOf } from '@/lib/core/reading/pages';
import { findPatterns } from '@/lib/core/reading/patterns';
import type { Step } from '@/lib/core/trace/step';
import { partText } from '@/lib/core/trace/text';
import type { Mark } from './annotations';
import { notesByStep, type StepHost, type StepNotes } from './parts/step-host';
import { StepParts, type OpenParts } from './parts/step-parts';
import { actorColours, StepHeading, StepUsage } from './step-heading';

export interface StepCardProps {
  step: StepBody;
  marks?: readonly Mark[];
  imageUrl?: StepHost['imageUrl'];
  /** Needed only for a step that arrives already cut. */
  loadPage?: StepHost['loadPage'];
  colour?: string;
  notes?: StepNotes;
}

/** One step on its own, outside a reader. */
export function StepCard(props: StepCardProps): ReactNode {
  const { step, marks, imageUrl, loadPage, notes } = props;
  const [open, setOpen] = useState<OpenParts>();
  const body = useMemo(() => (step.lengths ? step : cutStep(step)), [step]);
  const host = useMemo<StepHost>(
    () => ({
      imageUrl,
      setOpen: (_, part, value) => setOpen((last) => ({ ...last, all: undefined, [part]: value })),
      loadPage:
        loadPage ?? (async (_, part, page) => pageOf(step.parts.map(partText)[part] ?? '', page)),
    }),
    [step, imageUrl, loadPage],
  );
  const colour = props.colour ?? actorColours([step]).get(step.actor);
  return (
    <article
      aria-label={`Step ${step.number}`}
      data-step={step.number}
      className="min-w-0 px-3 pt-1 pb-3"
    >
      <div className="flex h-8 items-center gap-2 text-[13px]">
        <span className="text-muted tabular-nums">{step.number}</span>
        <StepHeading step={step} colour={colour} marks={marks} />
        <StepUsage usage={step.usage} />
      </div>
      <StepParts step={body} host={host} notes={notes} open={open} />
    </article>
  );
}

/** A few steps in full. A whole run belongs in the reader. */
export function StepList({
  steps,
  ...shared
}: { steps: Step[] } & Pick<StepCardProps, 'marks' | 'imageUrl'>): ReactNode {
  const colours = actorColours(steps);
  const notes = useMemo(() => notesByStep(findPatterns(steps)), [steps]);
  return (
    <div className="divide-y rounded-lg border bg-surface">
      {steps.map((step) => (
        <StepCard
          key={step.number}
          step={step}
          colour={colours.get(step.actor)}
          notes={notes.get(step.number)}
          {...shared}
        />
      ))}
    </div>
  );
}
