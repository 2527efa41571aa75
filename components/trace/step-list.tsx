'use client';

import { useMemo, type ReactNode } from 'react';
import { findPatterns } from '@/lib/core/reading/patterns';
import type { Step } from '@/lib/core/trace/step';
import { actorColours } from './actor-colours';
import { notesByStep } from './parts/step-host';
import { StepCard, type StepCardProps } from './step-card';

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
