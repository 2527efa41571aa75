'use client';

import { useMemo, type ReactNode } from 'react';
import { drawAnswer } from '@/components/answer/annotate';
import { Rationale } from '@/components/answer/answer-summary';
import { Pane, StepLinks } from '@/components/answer/form-parts';
import { Reader } from '@/components/trace/reader';
import { RunFacts } from '@/components/trace/run-facts';
import { Notice } from '@/components/ui/status';
import type { Precedent } from '@/lib/core/api/guidelines';
import type { RunView } from '@/lib/core/api/steps';
import { VERDICT_NAMES } from '@/lib/core/labels/names';

interface Props {
  project: string;
  view: RunView;
  precedent: Precedent;
}

/** A pinned run, for someone who may not read its reviews. It shows what the guideline does. */
export function PrecedentReader({ project, view, precedent }: Props): ReactNode {
  const { note, verdict, steps, className } = precedent;
  const drawing = useMemo(
    () => drawAnswer({ verdict, steps, findings: [] }, 'Ruling', 'ok'),
    [verdict, steps],
  );
  const side = (
    <Pane title="Precedent">
      <Notice tone="accent">{note}</Notice>
      <div className="flex flex-col gap-1.5 rounded-md border bg-surface p-2.5 text-[13px]">
        <h3 className="text-xs font-semibold text-muted">Ruling</h3>
        <p className="flex flex-wrap gap-x-2 font-medium">
          {verdict !== 'decisive' && VERDICT_NAMES[verdict]}
          <StepLinks steps={steps} />
          {className}
        </p>
        <Rationale ruling={precedent} />
      </div>
      <div className="-mx-3 border-t">
        <RunFacts run={view.run} />
      </div>
    </Pane>
  );
  return <Reader project={project} view={view} side={side} {...drawing} />;
}
