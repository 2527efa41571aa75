import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { drawAnswer, type Drawing } from '@/components/answer/annotate';
import { AnswerCard } from '@/components/answer/answer-summary';
import { QuoteLink, StepLink } from '@/components/answer/form-parts';
import { useUnblind } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { useCommandGroup } from '@/components/trace/commands';
import { Button } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import { Notice } from '@/components/ui/status';
import type { RuleEvidence } from '@/lib/core/api/diagnosis';
import { formatCount } from '@/lib/core/format';
import { AGENTRX_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import { readable } from '@/lib/core/trace/text';
import { ValidationLog } from './validation-log';

export type EvidenceView = 'lifecycle' | 'constraints';

export interface RunEvidence {
  /** Absent until it is asked for, so that a person can first make up their own mind. */
  diagnosis?: RuleEvidence;
  view: EvidenceView;
  drawings: Drawing[];
  open(unblind: boolean): Promise<void>;
  close(): void;
  show(view: EvidenceView): void;
}

export function useEvidence(target: { project: string; run: string }): RunEvidence {
  const [opened, setOpened] = useState<{ run: string; diagnosis: RuleEvidence }>();
  const [view, show] = useState<EvidenceView>('lifecycle');
  const diagnosis = opened?.run === target.run ? opened.diagnosis : undefined;
  const drawings = useMemo(
    () => (diagnosis ? [drawAnswer(diagnosis[view], 'Rules', 'accent')] : []),
    [diagnosis, view],
  );
  async function open(unblind: boolean): Promise<void> {
    const input = { ...target, unblind };
    const found = await api('POST /projects/{project}/runs/{run}/diagnosis', input);
    setOpened({ run: target.run, diagnosis: found });
  }
  return { diagnosis, view, drawings, open, show, close: () => setOpened(undefined) };
}

/** The rules quote tool output within their own sentences. */
function withReadableText(label: RuleEvidence['lifecycle']): RuleEvidence['lifecycle'] {
  const clean = (text?: string): string | undefined => text && readable(text);
  return {
    ...label,
    reason: clean(label.reason),
    shouldHave: clean(label.shouldHave),
    findings: label.findings.map((each) => ({ ...each, description: clean(each.description) })),
  };
}

/** What the rules make of a run, in the reader's side pane. */
export function EvidencePanel({ evidence }: { evidence: RunEvidence }): ReactNode {
  const { diagnosis, view } = evidence;
  const action = useAction({ refresh: false });
  const { ask, dialog } = useUnblind();
  const toggle = (): void =>
    diagnosis ? evidence.close() : void action.run(() => ask(evidence.open));
  const panel = useRef<HTMLElement>(null);
  // The palette can open it while it is out of sight.
  useEffect(() => {
    if (diagnosis) panel.current?.scrollIntoView({ block: 'nearest' });
  }, [diagnosis]);
  const verb = diagnosis ? 'Hide' : 'Show';
  useCommandGroup('Labels', [{ label: `${verb} the rules' evidence`, keys: [], run: toggle }]);

  return (
    <section
      ref={panel}
      aria-label="Evidence from rules"
      className="flex flex-col gap-2.5 border-t pt-3"
    >
      <div className="flex items-center justify-between gap-2">
        <h3 className="font-semibold">Evidence from rules</h3>
        <Button size="sm" aria-busy={action.busy} onClick={toggle}>
          {verb} evidence
        </Button>
      </div>
      <Notice tone="danger">{action.error}</Notice>
      {diagnosis && (
        <Choice<EvidenceView>
          label="Kind of evidence"
          value={view}
          onChange={evidence.show}
          options={[
            { value: 'lifecycle', label: `Lifecycles (${diagnosis.lifecycle.findings.length})` },
            {
              value: 'constraints',
              label: `Validation log (${formatCount(diagnosis.violations)})`,
            },
          ]}
        />
      )}
      {diagnosis && view === 'lifecycle' && (
        <AnswerCard
          title="A method's label, which may be wrong"
          answer={withReadableText(diagnosis.lifecycle)}
          taxonomies={[AGENTRX_TAXONOMY]}
          findingsOpen
        />
      )}
      {diagnosis && view === 'constraints' && (
        <ValidationLog
          diagnosis={diagnosis}
          stepLink={(step) => <StepLink step={step} />}
          quoteLink={(step, quote) => <QuoteLink step={step} evidence={quote} />}
        />
      )}
      {dialog}
    </section>
  );
}
